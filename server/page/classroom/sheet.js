// @ts-check
// The teacher's table of one assignment, with what needs a look at its top.

import { ask } from "../parts/dialogs.js";
import { h, refilling, setText } from "../parts/dom.js";
import { saveSheet } from "../parts/files.js";
import { lastingRows } from "../parts/rows.js";
import { button, panel } from "../parts/widgets.js";
import { counted, number } from "../parts/words.js";
import { Refusal } from "../wire/refusal.js";
import { pause } from "../wire/retrying.js";
import { teacherToken } from "./account.js";
import { request, requestAside } from "./asking.js";
import { historyPanel } from "./decisions.js";
import { follow } from "./feed.js";
import { inClass, noticeSlot, paneHeading, studentFinder, tableOf } from "./frame.js";
import { dueWords, localTime, signed, termsWords } from "./wording.js";

/** @import { Delivery, MarkSheet, Progress, Standing } from "./shapes.js" */

/**
 * One line of the table. An entrant of the contest's file has no `student`, and a student who has
 * handed nothing in has no `standing`.
 * @typedef {{
 *   name: string, id: ?string, group?: ?string, student?: Progress, standing?: Standing,
 *   delivery?: Delivery,
 * }} Line
 */

const SHEET_MS = 3000;
const HEADINGS = ["Student", "Mark", "Notes", "Handed in", "Versions"];
const BEHIND = "The marks are still being worked out.";
const DELIVERIES = {
  no_link: ["over", "not on the site: no column found"],
  no_account: ["over", "not on the site: never followed a link"],
  sending: ["plain", "going to the site"],
  failed: ["removed", "not on the site: trying again"],
  arrived: ["out", "on the site"],
};

/** @param {string} assignment */
export const readSheet = (assignment) => request("marks", { token: teacherToken(), assignment });

/**
 * Waits until the sheet may have changed.
 * @param {MarkSheet} sheet
 * @param {AbortSignal} signal
 */
export function newsOfSheet({ assignment, current, problem }, signal) {
  if (current || problem) return pause(SHEET_MS, signal);
  return requestAside("marks", { token: teacherToken(), assignment, wait: true }, signal);
}

/**
 * @param {AbortSignal} signal
 * @param {string} assignment
 * @param {() => void} onRelease
 */
export function sheetPane(signal, assignment, onRelease) {
  /** @type {MarkSheet} */
  let sheet;
  const changeRelease = async () => {
    await askToRelease(sheet);
    refresh();
    onRelease();
  };
  const gradebook = button("Download the gradebook", "save", () => saveGradebook(assignment));
  const release = button("Release the marks", "eye", changeRelease, "primary");
  const withhold = button("Take the release back", "undo", changeRelease);
  const heading = paneHeading(gradebook, release, withhold);
  const notice = noticeSlot();
  const remarks = h(".slot");
  const showRemarks = refilling(remarks);
  const history = historyPanel();
  const summary = h("p.who", { role: "status" });
  const finder = studentFinder(() => showTable());
  const body = h("tbody");
  const showLines = lastingRows(body, {
    keyOf: (/** @type {Line} */ line) => (line.student ? `id ${line.id}` : `name ${line.name}`),
    rowOf: () => h("tr"),
    partsOf: (/** @type {Line} */ line) => cellsOf(line, assignment),
  });
  const showTable = () => showLines(linesOf(sheet).filter(finder.matches));
  const table = h(
    "section.panel",
    { "aria-label": "Students", hidden: true },
    h(".title.wrapping", summary, finder.input),
    tableOf("Marks", HEADINGS, body),
  );

  /** @param {MarkSheet} latest */
  const show = (latest) => {
    sheet = latest;
    const state = sheet.released
      ? "The marks are released."
      : "Students do not see their marks yet.";
    heading.show(sheet.title, `${dueWords(sheet)}. ${state}`, termsWords(sheet));
    heading.element.hidden = false;
    table.hidden = false;
    release.hidden = sheet.released;
    withhold.hidden = !sheet.released;
    gradebook.disabled = !sheet.current;
    gradebook.title = sheet.current ? "" : BEHIND;
    notice.show(troubleOf(sheet));
    setText(summary, summaryOf(sheet));
    summary.classList.toggle("busy", !sheet.current && !sheet.problem);
    showRemarks(sheet.remarks, () => sheet.remarks.length > 0 && remarksPanel(sheet.remarks));
    showTable();
    history.show(sheet, sheet.decisions);
  };
  heading.element.hidden = true;
  const refresh = follow(signal, {
    read: () => readSheet(assignment),
    show,
    wait: newsOfSheet,
    refuse: ({ message }) => notice.show(message),
  });
  return [heading.element, notice.element, remarks, table, history.element];
}

/** @param {string[]} remarks */
export function remarksPanel(remarks) {
  const items = remarks.map((remark) => h("li", remark));
  return panel("remarks", "Remarks", h("ul.long", { tabindex: 0 }, items));
}

/** @param {MarkSheet} sheet */
function troubleOf({ problem, deliveries }) {
  if (problem) return `Marking is held up. ${problem}`;
  const why = Object.values(deliveries).find((delivery) => delivery.why)?.why;
  return why && `Not every mark has reached the course's site: ${why}`;
}

/** @param {MarkSheet} sheet */
function summaryOf({ students, current, problem, deliveries }) {
  const sent = students.filter((student) => student.versions).length;
  const due = Object.values(deliveries);
  const arrived = due.filter((delivery) => delivery.state === "arrived").length;
  const sentences = [
    `${number(sent)} of ${number(students.length)} handed in.`,
    due.length > 0 && `${number(arrived)} of ${counted(due.length, "mark")} on the site.`,
    !current && !problem && BEHIND,
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * Each of the roster and of the standings once. A stable sort keeps the roster's order of names.
 * @param {MarkSheet} sheet
 */
function linesOf({ students, standings, deliveries }) {
  const byId = new Map(standings.map((standing) => [standing.id, standing]));
  const deliveryTo = new Map(Object.entries(deliveries));
  const enrolled = new Set(students.map((student) => student.id));
  const others = standings.filter(({ id }) => id === null || !enrolled.has(id));
  /** @type {Line[]} */
  const lines = [
    ...students.map((student) => ({
      ...student,
      student,
      standing: byId.get(student.id),
      delivery: deliveryTo.get(student.id),
    })),
    ...others.map((standing) => ({ name: standing.name, id: standing.id, standing })),
  ];
  return lines.map(withShownFields).sort((a, b) => urgencyOf(b) - urgencyOf(a));
}

/**
 * Another student's hand-in changes a rank, which must not have this line drawn again.
 * @param {Line} line
 * @returns {Line}
 */
function withShownFields(line) {
  if (!line.standing) return line;
  const { name, id, mark, problem, faults, plays_like, handed_in } = line.standing;
  const { late, penalty, adjust, overridden, comment } = line.standing;
  const earned = { name, id, mark, problem, faults, plays_like, handed_in };
  return { ...line, standing: { ...earned, late, penalty, adjust, overridden, comment } };
}

/** @param {Line} line */
function urgencyOf({ student, standing, delivery }) {
  if (delivery?.state === "failed") return 5;
  if (standing?.mark === null) return 4;
  if (standing?.faults) return 3;
  if (standing?.plays_like) return 2;
  return standing || student?.versions ? 1 : 0;
}

/**
 * @param {Line} line
 * @param {string} assignment
 */
function cellsOf(line, assignment) {
  const { name, id, group, student, standing } = line;
  const title = student
    ? h("a", { href: inClass({ assignment, student: student.id }) }, name)
    : name;
  const at = student?.handed_in ?? standing?.handed_in;
  const mark = standing?.mark ?? null;
  const when = at && Number.isNaN(Date.parse(at)) ? at : at && localTime(at);
  return [
    h("th", { scope: "row" }, title, h("small", [id, group].filter(Boolean).join(" · "))),
    h("td.figure", h("b", mark === null ? "–" : number(mark))),
    h("td", h(".chips", notesOf(line))),
    h("td.time", when || "–"),
    h("td.figure", student?.versions || "–"),
  ];
}

/** @param {Line} line */
function notesOf({ student, standing, delivery }) {
  /** @type {(kind: string, words: string, title?: ?string) => HTMLElement} */
  const chip = (kind, words, title) => h(`span.chip.${kind}`, { title }, words);
  const extension = student?.extension && chip("plain", `until ${localTime(student.extension)}`);
  const [kind, words] = delivery ? DELIVERIES[delivery.state] : [];
  const onTheSite = kind && words && chip(kind, words, delivery?.why);
  if (!standing) {
    const state = student?.versions ? "being marked" : "nothing handed in";
    return [chip("plain", state), extension, onTheSite];
  }
  const { mark, problem, faults, plays_like, late, penalty, adjust, overridden, comment } =
    standing;
  return [
    mark === null && chip("removed", "no mark", problem),
    faults > 0 && !problem && chip("removed", counted(faults, "fault")),
    plays_like && chip("over", `much like ${plays_like}`),
    late && chip("over", penalty ? `late ${signed(-penalty)}` : "late"),
    extension,
    overridden && chip("plain", "your mark"),
    adjust !== 0 && chip("plain", `adjusted ${signed(adjust)}`),
    comment && chip("plain", "comment", comment),
    !student && chip("plain", "not on the roster"),
    onTheSite,
  ];
}

/**
 * It reads the sheet again, since a hand-in may have come since the last look.
 * @param {string} assignment
 */
async function saveGradebook(assignment) {
  const { current, csv } = await readSheet(assignment);
  if (!current) throw new Refusal("bad_state", `${BEHIND} Try again in a moment.`);
  saveSheet(`${assignment}-marks.csv`, csv);
}

/** @param {MarkSheet} sheet */
function askToRelease({ assignment, title, released, students, standings, current, due }) {
  const action = () =>
    request("release", { token: teacherToken(), assignment, released: !released });
  if (released) {
    const text = "The marks are hidden again, and hand-ins open. Students may have seen theirs.";
    return ask({ title: `Take back the release of ${title}?`, text, verb: "Take it back", action });
  }
  const marked = new Set(standings.map((standing) => standing.id));
  const absent = students.filter(({ id, versions }) => !versions && !marked.has(id)).length;
  const unmarked = standings.filter((standing) => standing.mark === null).length;
  const cautions = [
    due && Date.parse(due) > Date.now() && "It is not due yet.",
    !current && BEHIND,
    unmarked && `No mark: ${counted(unmarked, "student")}.`,
    absent && `Nothing handed in: ${counted(absent, "student")}.`,
  ].filter(Boolean);
  return ask({
    title: `Release the marks of ${title}?`,
    text: "Students see their marks, with the hidden parts, and hand-ins close. A student with an extension can hand in, and waits, until it ends.",
    fields: cautions.length > 0 && h("p.notice", cautions.join(" ")),
    verb: "Release them",
    danger: true,
    action,
  });
}
