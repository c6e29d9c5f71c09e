// @ts-check
// Has the class's marker play a bot's public parts. That is no hand-in, and makes no version.

import { signedIn } from "../classroom/account.js";
import { request } from "../classroom/asking.js";
import { zipToSend } from "../classroom/handing.js";
import { Refusal, refusalOf } from "../wire/refusal.js";
import { pause } from "../wire/retrying.js";
import { server } from "../wire/server.js";
import { askAside } from "../wire/socket.js";
import { hintOf } from "./parts.js";
import { Fault, faultWords } from "./runner.js";

/** @import { Explained, Mistake, PartPoints } from "../classroom/shapes.js" */

/** @typedef {PartPoints & Explained & {recording: ?string}} CheckedPart */
/** @typedef {{points: ?number, parts: CheckedPart[], mistake: ?Mistake}} CheckedPoints */

const RETRY_MS = 1000;
const MOST_TRIES = 30;

/** @param {Mistake} mistake */
export const mistakeWords = (mistake) => faultWords(new Fault(mistake));

/**
 * Returns the lines that tell why the marker took points off a part.
 * @param {Explained} part
 * @param {string} language
 */
export const notesOn = (part, language) => [
  [part.reason, " ", part.mistake && mistakeWords(part.mistake)],
  hintOf(part, language),
];

/**
 * Returns the assignments in this game that the marker would check for whoever is signed in.
 * @param {string} game
 */
export async function checkableWorks(game) {
  const student = server.hello.classroom && signedIn();
  if (!student) return [];
  const { assignments } = await request("class", { key: student.key });
  return assignments.filter((work) => work.game === game && work.public_parts > 0);
}

/**
 * Returns the marker's points, once it has got round to them. May be refused.
 * @param {File} file
 * @param {string} assignment
 * @param {AbortSignal} signal
 * @returns {Promise<CheckedPoints>}
 */
export async function checkAtMarker(file, assignment, signal) {
  const key = signedIn()?.key;
  const first = await askAside("check", { key, assignment, zip: await zipToSend(file) }, signal);
  let latest = first;
  while (latest.state === "waiting" && latest.check === first.check) {
    latest = await nextNews(key, signal);
  }
  if (latest.check !== first.check) {
    throw new Refusal("stopped", "A Check in another tab has taken the place of this one.");
  }
  if (latest.state === "stalled") {
    throw new Refusal("bad_state", "The marker could not play it just now. Press Check again.");
  }
  return latest;
}

/**
 * A check outlasts a restart of the server, so this does too.
 * @param {string | undefined} key
 * @param {AbortSignal} signal
 */
async function nextNews(key, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await askAside("checked", { key, wait: true }, signal);
    } catch (error) {
      const isPassing = ["offline", "shutdown"].includes(refusalOf(error).code);
      if (!isPassing || tries === MOST_TRIES) throw error;
      await pause(RETRY_MS, signal);
    }
  }
}
