// @ts-check
// Plays one part of an assignment, or one skill, in the browser. The server works out its points.

import { thisBrowser } from "../wire/memory.js";
import { server } from "../wire/server.js";
import { withCode } from "./guide.js";
import { PASSED } from "./storage.js";

/** @import { Bench } from "./bench.js" */
/** @import { Pane } from "./pane.js" */
/** @import { Bot, Part } from "./shapes.js" */

/**
 * Returns the points, the reason for them, and the game that earned the least.
 * A game that was stopped, or lost its server, ends the part with no points at all.
 * @param {Bench} bench
 * @param {Bot} bot
 * @param {Part} part
 * @param {AbortSignal} signal
 * @param {Pane} [live] Where a game that takes long is shown.
 */
export async function playPart(bench, bot, part, signal, live) {
  const asked = { game: bot.game, skills: Boolean(part.lesson), part: part.name };
  const plays = [];
  for (const seed of part.seeds) {
    const play = bench.newPlay(bot);
    await bench.practise(play, { ...asked, seed }, signal, { live });
    if (play.isAbandoned) return { points: null, reason: "", worst: play };
    plays.push(play);
  }
  const games = plays.map((play) => (play.hasBegun && !play.isForfeit ? play.figures : null));
  /** @type {{points: number, shares: number[], reason: string}} */
  const { points, shares, reason } = await server.ask("points", { ...asked, games });
  if (part.lesson && points === part.out_of && !isPassed(part)) {
    thisBrowser.set(PASSED, [...passed(), part.name]);
  }
  const poorest = plays.filter((_, at) => shares[at] === Math.min(...shares));
  return { points, reason, worst: poorest.find(({ fault }) => fault) ?? poorest[0] };
}

/** @returns {string[]} */
const passed = () => thisBrowser.get(PASSED) ?? [];

/**
 * Whether any bot in this browser has passed this lesson.
 * @param {Part} part
 */
export const isPassed = (part) => passed().includes(part.name);

/**
 * A lesson's hint has names from the library. A teacher's own advice stays as it was written.
 * @param {{advice: string, hint: string}} part
 * @param {string} language
 */
export const hintOf = ({ advice, hint }, language) =>
  hint === advice ? advice : withCode(hint, language);
