// Builds elements. Strings only ever become text nodes, so a player's name cannot become markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("p.note.small", {title: "x", onclick}, "text", child)`. The attributes may be left out. */
export function h(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  return furnish(document.createElement(tag || "div"), classes, rest);
}

export function svg(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  return furnish(document.createElementNS(SVG, tag), classes, rest);
}

function furnish(element, classes, rest) {
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** Replaces an element's children. Lists are flattened; null, false and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Leaves the page alone unless the text is new. */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

// What the pointer went down on, and the changes that wait until its click is done.
let pressed = null;
const postponed = [];

function release() {
  pressed = null;
  for (const change of postponed.splice(0)) change();
}

// A list that drops down takes the pointer away without a word.
const press = ({ button, target }) => {
  if (button === 0 && !target.closest("select")) pressed = target;
};
addEventListener("pointerdown", press, { capture: true });
for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
  addEventListener(type, () => setTimeout(release), { capture: true });
}

/** A click is lost if what is under the pointer moves or is replaced, so such a change waits. */
export function sparingClicks(within, change) {
  if (within.contains(pressed)) postponed.push(change);
  else change();
}

/** Gives a function that fills the element anew only when `key` has changed. */
export function refilling(element) {
  let shown;
  return (key, children) => {
    const text = JSON.stringify(key);
    if (text !== shown) sparingClicks(element, () => fill(element, children()));
    shown = text;
  };
}

/** Puts children in order, moving only those out of place, and keeping the keyboard's focus. */
export const arrange = (parent, children) => sparingClicks(parent, () => reorder(parent, children));

function reorder(parent, children) {
  const focused = document.activeElement;
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
}

/** Keys that work anywhere on a screen, unless a field, a dialog or the focused part wants them. */
export function shortcuts(signal, actions) {
  const hear = (event) => {
    const { key, target } = event;
    // A capital does what its small letter does, unless it has a job of its own.
    const plain = /^[A-Z]$/.test(key) && !Object.hasOwn(actions, key) ? key.toLowerCase() : key;
    const name = event.ctrlKey || event.metaKey ? `Ctrl+${key}` : plain;
    // A field has its own undo, but nothing to save.
    const fields =
      name === "Ctrl+s" ? "" : "input:not([type=range], [type=radio]), select, .code-editor, ";
    const typing = target.closest(`${fields}dialog`);
    const pressing = key === " " && target.closest("button, summary, input[type=radio]");
    if (event.defaultPrevented || event.altKey || typing || pressing) return;
    if (!Object.hasOwn(actions, name)) return;
    event.preventDefault();
    // Space starts and stops things, so holding it down must not make them flicker.
    if (!(event.repeat && key === " ")) actions[name](event);
  };
  document.addEventListener("keydown", hear, { signal });
}

export const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)");
