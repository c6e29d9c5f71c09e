// @ts-check
// The teacher's Class screen: the assignments, the roster and the course's site, and the pane
// that the address names.

import { fill, h } from "../parts/dom.js";
import { sign } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { Refusal } from "../wire/refusal.js";
import { pause } from "../wire/retrying.js";
import { forgetServerToken, serverToken } from "../wire/tokens.js";
import { keepInstructorToken, startAfresh, teacherToken } from "./account.js";
import { request } from "./asking.js";
import { mostPressing } from "./choosing.js";
import { follow } from "./feed.js";
import { classFrame, inClass } from "./frame.js";
import { pupilPane } from "./pupil.js";
import { replayScreen } from "./replays.js";
import { rosterPane } from "./roster.js";
import { sheetPane } from "./sheet.js";
import { siteNote, sitePane } from "./site.js";
import { localTime } from "./wording.js";

/** @import { Entry } from "./frame.js" */
/** @import { Homework, Place, WholeClass } from "./shapes.js" */

const CLASS_MS = 5000;
const NO_ASSIGNMENT =
  "Each is a folder inside the class's folder, with a contest.toml that has marks. mine-arena new assignment makes one.";
const LAPSED = "Your sign-in has lapsed. Go back to your course, and follow its link again.";

/**
 * @param {AbortSignal} signal
 * @param {Place} place
 */
export function teacherScreen(signal, place) {
  const { assignment, student, game } = place;
  if (assignment && student && game) return replayScreen(signal, assignment, student, Number(game));

  const frame = classFrame(signOut);
  frame.element.classList.add("teaching");
  const roster = rosterPane(() => refresh());
  const site = sitePane();
  /** The place of the pane that is shown. @type {Place | undefined} */
  let chosen;

  /** @type {(whole: WholeClass) => Place} */
  const choose = ({ students, assignments }) => {
    if ("site" in place) return { site: "" };
    const pressing = students.length ? mostPressing(assignments)?.assignment : undefined;
    const name = assignment ?? pressing;
    return name && !("roster" in place) ? { assignment: name } : { roster: "" };
  };
  /** @param {Place} shown */
  const paneOf = ({ assignment: name, ...shown }) => {
    if (!name) return "site" in shown ? site.elements : roster.elements;
    return student ? pupilPane(signal, name, student) : sheetPane(signal, name, () => refresh());
  };
  /** @type {(where: Place, title: string, note: string) => Entry} */
  const entry = (where, title, note) => {
    const href = inClass(where);
    return { href, title, note, isChosen: href === inClass(chosen) };
  };
  const none = h(".panel", sign("book", "There are no assignments yet", NO_ASSIGNMENT));
  /** @param {WholeClass} whole */
  const show = (whole) => {
    const { students, assignments } = whole;
    if (chosen === undefined) {
      chosen = choose(whole);
      fill(frame.pane, paneOf(chosen), none);
    }
    const enrolled = counted(students.length, "student");
    none.hidden = assignments.length > 0;
    frame.showNotice();
    frame.showWho(`Teacher · ${enrolled}`);
    frame.showMenu([
      ...assignments.map((one) => entry({ assignment: one.assignment }, one.title, noteOf(one))),
      entry({ roster: "" }, "Roster", enrolled),
      entry({ site: "" }, "Course site", siteNote(whole.site)),
    ]);
    if ("roster" in chosen) roster.show(students);
    if ("site" in chosen) site.show(whole);
  };
  const refresh = follow(signal, {
    read: () => request("class", { token: teacherToken() }),
    show,
    wait: (_, stale) => pause(CLASS_MS, stale),
    refuse: ({ code, message }) =>
      frame.showNotice(code === "forbidden" && !serverToken() ? LAPSED : message),
  });

  /** @param {File} file */
  const takeFile = async (file) => {
    if (!(chosen && "roster" in chosen)) {
      throw new Refusal("bad_file", "To add students, open the Roster first.");
    }
    await roster.takeFile(file);
  };
  return { element: frame.element, takeFile };
}

function signOut() {
  forgetServerToken();
  keepInstructorToken(undefined);
  history.replaceState(null, "", inClass());
  startAfresh();
}

/** @param {Homework} homework */
function noteOf({ due, released, problem }) {
  if (problem) return "Marking is held up";
  if (released) return "Released";
  return due ? `Due ${localTime(due)}` : "Open";
}
