// Buttons, fields and the other small parts that every screen uses.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { telling } from "./toasts.js";

/** A refusal that `action` meets is shown to the user. `kind` is a class, such as `primary`. */
export function button(label, picture, action, kind) {
  const attributes = { type: "button", onclick: telling(action) };
  return h(kind ? `button.${kind}` : "button", attributes, picture && icon(picture), label);
}

export function iconButton(label, picture, action) {
  const attributes = {
    type: "button",
    title: label,
    "aria-label": label,
    onclick: telling(action),
  };
  return h("button.square", attributes, icon(picture));
}

export const link = (label, picture, href, kind) =>
  h(kind ? `a.button.${kind}` : "a.button", { href }, picture && icon(picture), label);

export const field = (label, input) => h("label.field", h("span", label), input);

export const tickBox = (label, name, checked) =>
  h("label.tick-box", h("input", { type: "checkbox", name, checked }), label);

export const numberInput = (attributes) =>
  h("input", { type: "number", required: true, ...attributes });

export const seedInput = () =>
  numberInput({
    name: "seed",
    min: 0,
    max: Number.MAX_SAFE_INTEGER,
    required: false,
    placeholder: "random",
  });

export const options = (names, chosen) =>
  names.map((name) => h("option", { value: name, selected: name === chosen }, name));

/** A form's values by name. Numbers are numbers, and what was left empty is left out. */
export function valuesOf(form) {
  const read = (input) => {
    if (input.type === "checkbox") return input.checked;
    if (input.value === "") return undefined;
    if (input.type === "file") return input.files[0];
    return input.type === "number" ? input.valueAsNumber : input.value;
  };
  const inputs = [...form.elements].filter((input) => input.name && !input.disabled);
  return Object.fromEntries(inputs.map((input) => [input.name, read(input)]));
}

export const panel = (kind, title, ...children) =>
  h(`section.panel.${kind}`, { "aria-label": title }, h("h2", title), children);

const STATES = { waiting: "waiting", running: "play", paused: "pause", over: "start" };

export const stateChip = (state) => h(`span.chip.${state}`, icon(STATES[state]), state);

/** Fills a screen that has nothing else to show. */
export const sign = (picture, title, text, ...actions) =>
  h(".sign", icon(picture), h("h1", title), h("p", text), h(".actions", actions));

/** A list of [term, value]. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

/** One large figure, for the back of the room. */
export const gauge = (label, ...figures) =>
  h(".gauge", { role: "group", "aria-label": label }, h("small", label), h(".figures", figures));
