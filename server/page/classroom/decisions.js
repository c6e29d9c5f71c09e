// @ts-check
// What a teacher decides about a student: giving it, taking it back, and the history of both.

import { ask } from "../parts/dialogs.js";
import { h, refilling, setText } from "../parts/dom.js";
import { button, field, numberInput, panel } from "../parts/widgets.js";
import { number } from "../parts/words.js";
import { teacherToken } from "./account.js";
import { request } from "./asking.js";
import { localTime, signed } from "./wording.js";

/** @import { Decided, MarkSheet, OwnWork } from "./shapes.js" */
/** @typedef {Exclude<Decided["what"], "released">} What */

/**
 * `holders` are the ids of those with a decision that can be taken back.
 * @typedef {{what: What, value: Decided["value"], holders: string[]}} Row
 */

const MOST_COMMENT = 4000;

/** @type {Record<What, {noun: string, verb: string, words: (value: any) => string}>} */
const KINDS = {
  due: { noun: "Extension", verb: "Give an extension", words: (due) => `until ${localTime(due)}` },
  adjust: { noun: "Adjustment", verb: "Adjust the mark", words: signed },
  mark: { noun: "Mark", verb: "Set the mark", words: number },
  comment: { noun: "Comment", verb: "Write a comment", words: String },
};
const WHATS = /** @type {What[]} */ (Object.keys(KINDS));

/** @param {() => void} onChange */
export function decisionsPanel(onChange) {
  /** @type {OwnWork} */
  let work;
  /** @type {(name: string, fields: object) => Promise<unknown>} */
  const decide = (name, fields) =>
    request("decide", { token: teacherToken(), assignment: work.assignment, name, ...fields });

  /** @param {Row} row */
  const give = async ({ what, value, holders }) => {
    const { id, name } = work.student;
    /** @param {{value: string | number}} values */
    const action = async (values) => {
      const given = what === "due" ? new Date(values.value).toISOString() : values.value;
      await decide(id, { [what]: given });
      // A group has the latest of its members' extensions, so a partner's would outlast this one.
      for (const other of holders) if (other !== id) await decide(other, { clear: [what] });
    };
    const title = `${KINDS[what].noun} for ${name}`;
    await ask({ title, ...questionOf(what, value, work), verb: "Save", action });
    onChange();
  };
  /** @param {Row} row */
  const takeBack = async ({ what, holders }) => {
    for (const holder of holders) await decide(holder, { clear: [what] });
    onChange();
  };
  const lines = WHATS.map((what) => decisionLine(what, give, takeBack));
  const list = h(
    "ul.lines-of",
    lines.map((line) => line.element),
  );
  /** @type {(sheet: MarkSheet, latest: OwnWork) => void} */
  const show = (sheet, latest) => {
    work = latest;
    for (const line of lines) line.show(rowOf(line.what, sheet, work));
  };
  return { element: panel("decisions", "Decisions", list), show };
}

/**
 * Its buttons outlast a change, so that the keyboard's focus is not lost.
 * @param {What} what
 * @param {(row: Row) => Promise<void>} give
 * @param {(row: Row) => Promise<void>} takeBack
 */
function decisionLine(what, give, takeBack) {
  const { noun, verb, words } = KINDS[what];
  /** @type {Row} */
  let row;
  const said = h("p.said");
  const origin = h("small", "From contest.toml");
  const giver = button(verb, null, () => give(row));
  const taker = button("Take back", "undo", () => takeBack(row).then(() => giver.focus()));
  const parts = [h(".who", h("b", noun), said, origin), h(".actions", giver, taker)];
  /** @param {Row} latest */
  const show = (latest) => {
    row = latest;
    setText(said, row.value === null ? "None" : words(row.value));
    said.classList.toggle("small", row.value === null);
    taker.hidden = !row.holders.length;
    origin.hidden = row.value === null || !taker.hidden;
  };
  return {
    what,
    show,
    element: h("li", h(".spread", { role: "group", "aria-label": noun }, parts)),
  };
}

/**
 * Returns the ids of the student's whole group, which may be just the student.
 * @param {MarkSheet} sheet
 * @param {OwnWork} work
 */
export function partnersOf({ students }, { student: { id } }) {
  // The sheet has the groups as they were for this assignment.
  const group = students.find((student) => student.id === id)?.group;
  if (!group) return [id];
  const partners = students.filter((other) => other.group?.toLowerCase() === group.toLowerCase());
  return partners.map((partner) => partner.id);
}

/**
 * @param {What} what
 * @param {MarkSheet} sheet
 * @param {OwnWork} work
 * @returns {Row}
 */
function rowOf(what, sheet, work) {
  /** @param {string} id */
  const decidedFor = (id) =>
    sheet.decisions.findLast((one) => one.student === id && one.what === what)?.value ?? null;
  const { student, marks, extension, due } = work;
  const concerned = what === "due" ? partnersOf(sheet, work) : [student.id];
  const holders = concerned.filter((id) => decidedFor(id) !== null);
  if (what === "due") return { what, value: extension ? due : null, holders };
  const inForce = {
    adjust: marks?.adjust || null,
    mark: marks?.overridden ? marks.mark : null,
    comment: marks?.comment || null,
  };
  return { what, value: decidedFor(student.id) ?? inForce[what], holders };
}

/**
 * @param {What} what
 * @param {Decided["value"]} value
 * @param {OwnWork} work
 */
function questionOf(what, value, { due, out_of, student }) {
  const name = "value";
  if (what === "due") {
    const input = h("input", {
      name,
      type: "datetime-local",
      required: true,
      max: "9999-01-01T00:00",
    });
    if (due) input.valueAsNumber = wallClockOf(due);
    const whose = student.group ? ` It is for all of the group ${student.group}.` : "";
    return { text: `The time is in your own time zone.${whose}`, fields: field("Due", input) };
  }
  if (what === "adjust") {
    const input = numberInput({ name, value, step: "any", min: -out_of, max: out_of });
    const text = "It is added after any penalty. A minus takes points off.";
    return { text, fields: field("Points", input) };
  }
  if (what === "mark") {
    const input = numberInput({ name, value, step: "any", min: 0, max: out_of });
    const text = "It stands in place of what the bot earned, and of any penalty or adjustment.";
    return { text, fields: field(`Mark out of ${out_of}`, input) };
  }
  const input = h("textarea", { name, required: true, rows: 6, maxlength: MOST_COMMENT }, value);
  return { text: "The student reads it with their mark.", fields: field("Comment", input) };
}

/**
 * A date field counts as if the local time were UTC, and takes whole minutes.
 * @param {string} time
 */
function wallClockOf(time) {
  const date = new Date(time);
  return date.setSeconds(0, 0) - date.getTimezoneOffset() * 60_000;
}

export function historyPanel() {
  const element = h(".slot");
  const refill = refilling(element);
  /** @type {(sheet: MarkSheet, decisions: Decided[]) => void} */
  const show = ({ students }, decisions) =>
    refill(decisions.length, () => {
      const names = new Map(students.map(({ id, name }) => [id, name]));
      const items = decisions.toReversed().map((one) => {
        const words = historyWords(one, names.get(one.student ?? "") ?? one.student);
        return h("li", h("small", localTime(one.at)), " ", words);
      });
      const list = h("ol.long", { tabindex: 0 }, items);
      return items.length > 0 && panel("remarks", "History of decisions", list);
    });
  return { element, show };
}

/**
 * @param {Decided} decided
 * @param {?string} name
 */
function historyWords({ what, value }, name) {
  if (what === "released")
    return value ? "The marks were released." : "The release was taken back.";
  const { noun, words } = KINDS[what];
  return `${noun} for ${name}: ${value === null ? "taken back" : words(value)}`;
}
