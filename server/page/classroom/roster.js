// @ts-check
// The roster: adding students from a file, and their keys, which are shown only once.

import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { base64Of, fileButton, saveSheet } from "../parts/files.js";
import { lastingRows } from "../parts/rows.js";
import { button, commandLine } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { isPrivate, linkTo } from "../wire/reach.js";
import { Refusal, refusalOf } from "../wire/refusal.js";
import { teacherToken } from "./account.js";
import { request, requestAside } from "./asking.js";
import { paneHeading, studentFinder, tableOf } from "./frame.js";

/** @import { Pupil } from "./shapes.js" */

const MOST_BYTES = 4 * 2 ** 20;
const WHAT_FILE =
  "Upload a CSV file with the columns name, id and perhaps group, or a sheet from Moodle or Canvas. You can upload it again: students who are here already keep their keys.";
const PRIVATE = "These links work only on this computer, as the server is not open to others.";

/** @param {() => void} onChange */
export function rosterPane(onChange) {
  /** @type {Pupil[]} */
  let students = [];
  /** @param {File} file */
  const takeFile = async (file) => {
    const all = await upload(file);
    onChange();
    const added = all.filter((student) => student.key);
    if (added.length) return showKeys(`Keys for ${counted(added.length, "new student")}`, added);
    const text = `The roster has ${counted(all.length, "student")}, and all keep their keys.`;
    await ask({ title: "Nobody is new", text, verb: "Done" });
  };
  const heading = paneHeading(fileButton("Upload a roster", takeFile, "primary"));
  heading.show("Roster", WHAT_FILE);
  const body = h("tbody");
  const showRows = lastingRows(body, {
    keyOf: (/** @type {Pupil} */ student) => student.id,
    rowOf: () => h("tr"),
    partsOf: (/** @type {Pupil} */ student) => [
      h("th", { scope: "row" }, student.name, h("small", student.id)),
      h("td", student.group ?? "–"),
      h(
        "td",
        button("New key", "key", () => askForNewKey(student)),
      ),
    ],
  });
  const showTable = () => showRows(students.filter(finder.matches));
  const finder = studentFinder(showTable);
  const table = tableOf("Roster", ["Student", "Group", "Key"], body);
  const list = h("section.panel", { "aria-label": "Students" }, finder.input, table);
  /** @param {Pupil[]} latest */
  const show = (latest) => {
    students = latest;
    list.hidden = !students.length;
    showTable();
  };
  return { elements: [heading.element, list], show, takeFile };
}

/** @param {File} file */
async function upload(file) {
  if (file.size > MOST_BYTES) {
    throw new Refusal("bad_file", `${file.name} is larger than 4 MiB, the most for a roster.`);
  }
  const sheet = await base64Of(file);
  try {
    return (await requestAside("roster", { token: teacherToken(), sheet })).students;
  } catch (error) {
    const { code, message } = refusalOf(error);
    throw new Refusal(code, `${file.name}: ${message}`);
  }
}

/** @param {Pupil} student */
async function askForNewKey({ name, id }) {
  const action = async () => {
    const { students } = await request("newkey", { token: teacherToken(), name: id });
    showKeys(`The new key of ${name}`, students);
  };
  const text = "The old key and its link stop working. What was handed in stays.";
  await ask({ title: `A new key for ${name}?`, text, verb: "Make a key", danger: true, action });
}

/** @param {Pupil} student */
const linkOf = ({ key }) => linkTo({ class: "", key });

/**
 * @param {string} title
 * @param {Pupil[]} students
 */
async function showKeys(title, students) {
  // One key can be copied. Many are lost unless they are downloaded.
  let isSaved = students.length === 1;
  const download = () => {
    saveSheet("keys.csv", keysCsv(students));
    isSaved = true;
  };
  const action = () => {
    if (isSaved) return;
    isSaved = true;
    throw new Refusal("bad_state", "You have not downloaded them. Press Done again to lose them.");
  };
  const rows = students.map((student) =>
    h(
      "tr",
      h("th", { scope: "row" }, student.name, h("small", student.id)),
      h("td", h("code", student.key)),
      h("td", commandLine(linkOf(student))),
    ),
  );
  const shown = new AbortController();
  addEventListener("beforeunload", (event) => isSaved || event.preventDefault(), shown);
  const question = {
    title,
    text: "A key is shown only now. Give each student their own link, which signs them in.",
    fields: [
      isPrivate() && h("p.notice", PRIVATE),
      h(".viewer.keys", tableOf("Keys", ["Student", "Key", "Link"], h("tbody", rows))),
      button("Download the keys", "save", download),
    ],
    verb: "Done",
    required: true,
    action,
  };
  // A second Escape closes even a dialog that is required.
  let isDone = false;
  while (!isDone) isDone = await ask(question);
  shown.abort();
}

/**
 * The same file as mine-arena class --csv writes.
 * @param {Pupil[]} students
 */
function keysCsv(students) {
  const rows = students.map((student) => {
    const words = [student.name, student.id, student.group ?? ""].map(spreadsheetSafe);
    return [...words, student.key ?? "", linkOf(student)];
  });
  /** @param {string} cell */
  const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const lines = [["name", "id", "group", "key", "link"], ...rows];
  return lines.map((cells) => `${cells.map(quoted).join(",")}\r\n`).join("");
}

/**
 * A spreadsheet runs a cell that starts like a formula. This is as in protocol/text.py.
 * @param {string} text
 */
const spreadsheetSafe = (text) => text.replace(/(^|;)(?=[\s"]*[-=+@－＝＋＠])/g, "$1'");
