// @ts-check
// What the student's and the teacher's screens share: a heading, a menu, and room for one pane.

import { h, refilling, setText } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { addressOf } from "../parts/places.js";
import { lastingRows } from "../parts/rows.js";
import { button } from "../parts/widgets.js";

/** @import { Place } from "./shapes.js" */
/** @typedef {{href: string, title: string, note: string, isChosen: boolean}} Entry */

/** @param {Place} [place] */
export const inClass = (place) => addressOf({ class: "", ...place });

/** @param {() => unknown} signOut */
export function classFrame(signOut) {
  const who = h("p");
  const menu = h("ul");
  const pane = h(".column.pane");
  const columns = h(".columns", h("nav.panel.menu", { "aria-label": "Class" }, menu), pane);
  const notice = noticeSlot();
  const name = h(".name", h("h1", "Class"), who);
  const heading = h("header.heading", name, button("Sign out", "exit", signOut));
  /** @type {(entries: Entry[]) => void} */
  const showEntries = lastingRows(menu, {
    keyOf: (/** @type {Entry} */ entry) => `${entry.href} ${entry.isChosen}`,
    rowOf: (/** @type {Entry} */ { href, isChosen }) =>
      h("a.row", { href, "aria-current": isChosen && "page" }),
    partsOf: (/** @type {Entry} */ entry) => [h("b", entry.title), h("small", entry.note)],
  });
  /** @param {Entry[]} entries */
  const showMenu = (entries) => {
    const isFirst = !menu.firstChild;
    showEntries(entries);
    // On a phone the menu is one row, which may be longer than the screen.
    if (isFirst) menu.scrollLeft = menu.querySelector("[aria-current]")?.offsetLeft ?? 0;
  };
  return {
    element: h(".classroom", heading, notice.element, columns),
    columns,
    pane,
    showMenu,
    showNotice: notice.show,
    showWho: (/** @type {string} */ words) => setText(who, words),
  };
}

/** A place for one sentence of warning. */
export function noticeSlot() {
  const element = h(".slot", { role: "alert" });
  const refill = refilling(element);
  /** @param {?string} [text] */
  const show = (text) =>
    refill(text ?? "", () => text && h("p.notice", icon("warning"), h("span", text)));
  return { element, show };
}

/**
 * The heading of a pane. `show` takes its title, and the lines under that.
 * @param {...(Node | false)} actions
 */
export function paneHeading(...actions) {
  const name = h(".name");
  const refill = refilling(name);
  /** @type {(title: string, ...lines: string[]) => void} */
  const show = (title, ...lines) =>
    refill([title, lines], () => [h("h2", title), lines.map((line) => h("p", line))]);
  return { element: h("header.heading", name, h(".actions", actions)), show };
}

/**
 * A table that scrolls sideways where it must.
 * @param {string} label
 * @param {string[]} headings
 * @param {HTMLElement} body
 */
export function tableOf(label, headings, body) {
  const head = h(
    "tr",
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  return h(".tabular", h("table", { "aria-label": label }, h("thead", head), body));
}

/**
 * A field that narrows a list of students.
 * @param {() => void} onType
 */
export function studentFinder(onType) {
  const label = "Find a student";
  /** @type {HTMLInputElement} */
  const input = h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    oninput: onType,
  });
  /** @param {string} text */
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  /** @param {{name: string, id: ?string, group?: ?string}} student */
  const matches = ({ name, id, group }) =>
    folded([name, id, group].join("\n")).includes(folded(input.value.trim()));
  return { input, matches };
}
