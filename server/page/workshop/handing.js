// @ts-check
// Sends the open bot to the class's server: as a hand-in, or to be left on the ladder.

import { request, requestAside } from "../classroom/asking.js";
import { follow } from "../classroom/feed.js";
import { inClass, noticeSlot } from "../classroom/frame.js";
import { askToHandIn } from "../classroom/handing.js";
import { askToLeave, ladderCard } from "../classroom/ladder.js";
import { isUnderWay, pointsCard } from "../classroom/points.js";
import { askToSignIn } from "../classroom/signing.js";
import { pageButton } from "../classroom/viewers.js";
import { h, refilling } from "../parts/dom.js";
import { link } from "../parts/widgets.js";
import { Refusal } from "../wire/refusal.js";
import { pause } from "../wire/retrying.js";
import { noteCopy } from "./copies.js";
import { mistakeWords, notesOn } from "./marker.js";

/** @import { HandedIn, OwnWork } from "../classroom/shapes.js" */
/** @import { Bot } from "./copies.js" */

// An edit to the assignment has a version marked again.
const MARKED_MS = 30_000;

/**
 * Returns what makes the card with the points, or nothing if the student thinks better of it.
 * @param {File} zip
 * @param {Bot} bot
 */
export async function handIn(zip, bot) {
  const student = await askToSignIn();
  if (!student) return;
  const { assignments } = await request("class", { key: student.key });
  const open = assignments.filter((work) => work.open && work.game === bot.game);
  const role = bot.game === "mine" ? "miner" : "hunter";
  if (!open.length) throw new Refusal("closed", `No assignment for a ${role} is open.`);
  const receipt = await askToHandIn(student, zip, open);
  if (!receipt) return;
  noteCopy(bot);
  return (/** @type {AbortSignal} */ signal) =>
    livePoints(signal, student.key, receipt.work, receipt.version, bot.language);
}

/**
 * Returns what makes the student's card of the ladder, or nothing if they think better of it.
 * @param {File} zip
 */
export async function leaveOnLadder(zip) {
  const student = await askToSignIn();
  if (!student || !(await askToLeave(student.key, zip))) return;
  return (/** @type {AbortSignal} */ signal) => ladderCard(signal, student.key);
}

/**
 * @param {AbortSignal} signal
 * @param {string} key
 * @param {OwnWork} work
 * @param {HandedIn} first
 * @param {string} language
 */
function livePoints(signal, key, work, first, language) {
  const { assignment } = work;
  const asked = { key, assignment, version: first.version };
  const notice = noticeSlot();
  const card = h(".slot.receipt");
  const refill = refilling(card);
  /** @param {HandedIn} version */
  const show = (version) => {
    notice.show();
    refill(version, () => {
      const all = link("All versions", "book", inClass({ own: "", assignment }));
      if (version.state !== "marked") return pointsCard(version, work, all);
      const page = pageButton({ key, assignment }, version.version);
      return pointsCard(reworded(version, language), work, page, all);
    });
  };
  show(first);
  follow(signal, {
    read: () => request("version", asked),
    show,
    wait: (version, stale) =>
      isUnderWay(version)
        ? requestAside("version", { ...asked, wait: true }, stale)
        : pause(MARKED_MS, stale),
    refuse: ({ message }) => notice.show(message),
  });
  return [notice.element, card];
}

/**
 * Returns a version with Check's words, in place of those for a bot that speaks the protocol.
 * @param {HandedIn} version
 * @param {string} language
 * @returns {HandedIn}
 */
function reworded(version, language) {
  const mistake = version.parts.find(({ points }) => points === null)?.explained?.mistake;
  /** @type {any[]} */
  const parts = version.parts.map((part) =>
    part.explained ? { ...part, notes: notesOn(part.explained, language) } : part,
  );
  return { ...version, parts, problem: mistake ? mistakeWords(mistake) : version.problem };
}
