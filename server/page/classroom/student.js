// @ts-check
// The student's Class screen: their assignments, and their work on one of them.

import { ask } from "../parts/dialogs.js";
import { fill, h } from "../parts/dom.js";
import { fileButton } from "../parts/files.js";
import { addressOf } from "../parts/places.js";
import { button, commandLine, link, sign } from "../parts/widgets.js";
import { counted, flagsOf, number, quoted } from "../parts/words.js";
import { thisTab } from "../wire/memory.js";
import { gameAddress } from "../wire/reach.js";
import { Refusal } from "../wire/refusal.js";
import { pause } from "../wire/retrying.js";
import { server } from "../wire/server.js";
import { botIn } from "../workshop/laid-out.js";
import { openInWorkshop } from "../workshop/screen.js";
import { request, requestAside } from "./asking.js";
import { nextToDo } from "./choosing.js";
import { follow } from "./feed.js";
import { classFrame, inClass, noticeSlot, paneHeading } from "./frame.js";
import { askToHandIn } from "./handing.js";
import { ladderCard } from "./ladder.js";
import { isUnderWay } from "./points.js";
import { askToSignOut } from "./signing.js";
import { workPane } from "./versions.js";
import { dueWords, localTime, termsWords } from "./wording.js";

/** @import { Account } from "./account.js" */
/** @import { OwnClass, OwnWork, Place } from "./shapes.js" */

// How often it asks about the chosen assignment, about a mark that is on its way, and about all.
const WORK_MS = 10_000;
const MARK_MS = 1000;
const CLASS_MS = 60_000;
const NO_ASSIGNMENTS = "They show here as soon as your teacher sets them.";
const CLOSED = "The marks are released, so hand-ins have closed.";

/**
 * @param {AbortSignal} signal
 * @param {Place} place
 * @param {Account} account
 * @param {(refusal: Refusal) => void} onShutOut Hears that the key no longer works.
 */
export function studentScreen(signal, place, account, onShutOut) {
  const { key } = account;
  const frame = classFrame(() => askToSignOut(account));
  /** @type {OwnClass | undefined} */
  let own;
  let wholeReadAt = 0;
  let chosen = place.assignment;
  /** @type {ReturnType<typeof assignmentPane> | undefined} */
  let pane;
  const chosenWork = () => own?.assignments.find((work) => work.assignment === chosen);

  // The whole class costs the server a file for each version, so mostly one assignment is read.
  const read = async () => {
    if (!own || !chosenWork() || Date.now() > wholeReadAt + CLASS_MS) {
      wholeReadAt = Date.now();
      return request("class", { key });
    }
    const fresh = await request("work", { key, assignment: chosen });
    const assignments = own.assignments.map((work) => (work.assignment === chosen ? fresh : work));
    return { student: fresh.student, assignments };
  };
  /** @param {OwnClass} latest */
  const show = (latest) => {
    own = latest;
    const { name, group } = own.student;
    const work = chosenWork() ?? nextToDo(own.assignments);
    chosen = work?.assignment;
    frame.showNotice();
    frame.showWho(group ? `${name} · group ${group}` : name);
    frame.showMenu(own.assignments.map((one) => entryOf(one, one === work, place)));
    if (!work) {
      pane = undefined;
      fill(frame.pane, sign("book", "There are no assignments yet", NO_ASSIGNMENTS));
      return;
    }
    if (pane?.assignment !== work.assignment) {
      pane = assignmentPane(key, work, takeFile);
      fill(frame.pane, pane.elements);
    }
    pane.show(work);
  };
  /** @param {File} file */
  const takeFile = async (file) => {
    const work = chosenWork();
    if (!work?.open)
      throw new Refusal("closed", work ? CLOSED : "There is nothing to hand in for.");
    await askToHandIn(account, file, [work]);
    refresh();
  };
  const refresh = follow(signal, {
    read,
    show,
    wait: (_, stale) => newsOf(key, chosenWork(), stale),
    refuse: (refusal) => {
      wholeReadAt = 0;
      if (refusal.code === "forbidden") onShutOut(refusal);
      else frame.showNotice(refusal.message);
    },
  });
  frame.showWho(account.name);
  if (server.hello.ladder) frame.columns.append(ladderCard(signal, key));
  return { element: frame.element, takeFile };
}

/**
 * Waits until the work may have changed.
 * @param {string} key
 * @param {OwnWork | undefined} work
 * @param {AbortSignal} signal
 */
function newsOf(key, work, signal) {
  const version = work?.versions.findLast(isUnderWay)?.version;
  if (work && version) {
    const asked = { key, assignment: work.assignment, version, wait: true };
    return requestAside("version", asked, signal);
  }
  return pause(work && awaitsMark(work) ? MARK_MS : WORK_MS, signal);
}

/** @param {OwnWork} work */
const awaitsMark = ({ released, marks, versions }) => released && !marks && versions.length > 0;

/**
 * @param {OwnWork} work
 * @param {boolean} isChosen
 * @param {Place} place
 */
function entryOf(work, isChosen, { own }) {
  const href = inClass({ own, assignment: work.assignment });
  return { href, title: work.title, note: stateOf(work), isChosen };
}

/** @param {OwnWork} work */
function stateOf({ marks, out_of, open, due, versions }) {
  if (marks && marks.mark !== null) return `Mark: ${number(marks.mark)} out of ${number(out_of)}`;
  const sent = versions.length ? counted(versions.length, "version") : "not handed in";
  if (!open) return `Closed · ${sent}`;
  return `${due ? `Due ${localTime(due)}` : "Open"} · ${sent}`;
}

/**
 * A student who came from the course's site has no other way to learn their key.
 * @param {string} key
 * @param {string} assignment
 */
function showCommand(key, assignment) {
  const password = server.hello.password && thisTab.get("password");
  const flags = flagsOf({ key, password, assignment, bot: "mybot" });
  return ask({
    title: "Hand in from a terminal",
    text: "This hands in the folder mybot. It has your key in it, so show it to nobody.",
    fields: commandLine(["mine-arena hand-in", quoted(gameAddress()), ...flags].join(" ")),
    verb: "Done",
  });
}

/**
 * @param {string} key
 * @param {OwnWork} first
 * @param {(file: File) => Promise<void>} takeFile
 */
function assignmentPane(key, { assignment }, takeFile) {
  const whose = { key, assignment };
  const hasWorkshop = Boolean(server.hello.workshop);
  const toWorkshop =
    hasWorkshop &&
    link("Write it in the workshop", "hammer", addressOf({ workshop: "", assignment }));
  const handIn = h(
    ".actions",
    button("From a terminal", "key", () => showCommand(key, assignment)),
    toWorkshop,
    fileButton("Hand in a zip", takeFile, "primary"),
  );
  const heading = paneHeading(handIn);
  const notice = noticeSlot();
  /** @param {number} version */
  const open = async (version) => {
    const { files } = await requestAside("source", { ...whose, version });
    await openInWorkshop(
      { name: `${assignment}-v${version}`, ...botIn(files, version) },
      assignment,
    );
  };
  const versions = workPane(whose, hasWorkshop ? open : undefined);
  /** @param {OwnWork} work */
  const show = (work) => {
    handIn.hidden = !work.open;
    heading.show(work.title, work.open ? dueWords(work) : CLOSED, termsWords(work));
    notice.show(awaitsMark(work) ? "Your mark is being worked out. It will show here." : null);
    versions.show(work);
  };
  return { assignment, elements: [heading.element, notice.element, versions.elements], show };
}
