// @ts-check
// The teacher's Class screen: the assignments and the roster, and the pane that the address names.

import { fill, h } from "../parts/dom.js";
import { sign } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { Refusal } from "../wire/refusal.js";
import { pause } from "../wire/retrying.js";
import { forgetServerToken, serverToken } from "../wire/tokens.js";
import { startAfresh } from "./account.js";
import { request } from "./asking.js";
import { mostPressing } from "./choosing.js";
import { follow } from "./feed.js";
import { classFrame, inClass } from "./frame.js";
import { pupilPane } from "./pupil.js";
import { replayScreen } from "./replays.js";
import { rosterPane } from "./roster.js";
import { sheetPane } from "./sheet.js";
import { localTime } from "./wording.js";

/** @import { Homework, Place, WholeClass } from "./shapes.js" */

const CLASS_MS = 5000;
const NO_ASSIGNMENT =
  "Each is a folder inside the class's folder, with a contest.toml that has marks. mine-arena new assignment makes one.";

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
  /** The assignment that is shown, or null for the roster. @type {?string | undefined} */
  let chosen;

  /** @param {WholeClass} whole */
  const choose = ({ students, assignments }) => {
    if ("roster" in place) return null;
    return assignment ?? (students.length ? mostPressing(assignments)?.assignment : null) ?? null;
  };
  /** @param {?string} name */
  const paneOf = (name) => {
    if (name === null) return roster.elements;
    return student ? pupilPane(signal, name, student) : sheetPane(signal, name, () => refresh());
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
      ...assignments.map((homework) => entryOf(homework, homework.assignment === chosen)),
      { href: inClass({ roster: "" }), title: "Roster", note: enrolled, isChosen: chosen === null },
    ]);
    if (chosen === null) roster.show(students);
  };
  const refresh = follow(signal, {
    read: () => request("class", { token: serverToken() }),
    show,
    wait: (_, stale) => pause(CLASS_MS, stale),
    refuse: ({ message }) => frame.showNotice(message),
  });

  /** @param {File} file */
  const takeFile = async (file) => {
    if (chosen !== null) throw new Refusal("bad_file", "To add students, open the Roster first.");
    await roster.takeFile(file);
  };
  return { element: frame.element, takeFile };
}

function signOut() {
  forgetServerToken();
  history.replaceState(null, "", inClass());
  startAfresh();
}

/**
 * @param {Homework} homework
 * @param {boolean} isChosen
 */
function entryOf({ assignment, title, due, released, problem }, isChosen) {
  const open = due ? `Due ${localTime(due)}` : "Open";
  const state = released ? "Released" : open;
  const note = problem ? "Marking is held up" : state;
  return { href: inClass({ assignment }), title, note, isChosen };
}
