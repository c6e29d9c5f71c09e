// @ts-check
// How a bot's game or its hunts went, in the workshop's words.

import { counted } from "../parts/words.js";
import { Hunts } from "./hunts.js";
import { faultWords } from "./runner.js";

/** @import { Game } from "./game.js" */
/** @import { Advice } from "./shapes.js" */

const QUIT = "Your function ended while the miner was still in the maze.";
/** @type {Record<string, (hunts: string) => string>} */
const LOSSES = {
  mauled: (hunts) =>
    `It was mauled in ${hunts}. Never walk on at a stench, and aim well: a miss can wake the wumpus.`,
  pit: (hunts) =>
    `It fell into the pit in ${hunts}. At a draft, go back and try a tunnel somewhere else.`,
  out_of_grenades: (hunts) =>
    `It ran out of grenades in ${hunts}. Rule out the caves that you know before you toss.`,
};

/** @param {Game} game */
const stepMsOf = (game) => game.recording?.header.view.step_delay_ms;

/**
 * @param {Game | Hunts} play
 * @returns {{headline: string, details: string}}
 */
export function summaryOf(play) {
  if (!play.hasBegun) return { headline: "It could not start", details: "" };
  if (play.isAbandoned) return { headline: "Stopped", details: "" };
  if (play instanceof Hunts) {
    const { won, finished } = play.figures;
    const details = finished < play.count ? `It played ${finished} to the end.` : "";
    return { headline: `${won} of ${counted(play.count, "hunt")} won`, details };
  }
  const { mined, carried_out, out } = play.figures;
  const { teams, elapsed_ms } = play.result;
  const own = teams.find((/** @type {any} */ { team }) => team === play.team);
  const rival = teams.find((/** @type {any} */ team) => team !== own);
  const details = [
    mined > carried_out && `${mined} mined`,
    `${out} of ${counted(play.miners.length, "miner")} out`,
    rival
      ? `${rival.team} carried out ${rival.carried_out}`
      : counted(Math.ceil(elapsed_ms / stepMsOf(play)), "step"),
  ];
  return {
    headline: `${counted(carried_out, "diamond")} carried out`,
    details: details.filter(Boolean).join(" · "),
  };
}

/**
 * Returns what broke off the bot's part, or kept one of its miners inside, if anything did.
 * @param {Game | Hunts} play
 * @returns {Advice | undefined}
 */
export function causeOf(play) {
  if (play instanceof Hunts) {
    const sample = [...play.samples.values()].find(({ fault }) => fault);
    return play.fault ? { text: faultWords(play.fault), place: sample } : undefined;
  }
  const stayer = play.miners.find((/** @type {any} */ { why }) => why);
  const stepMs = stepMsOf(play);
  /** @type {(tick: number, player: number) => object | undefined} */
  const placeAt = (tick, player) => stepMs && { ms: tick * stepMs, player };
  if (play.fault) {
    return { text: faultWords(play.fault), place: placeAt(play.lines.length, play.players[0]) };
  }
  if (play.quitter) {
    const { player, tick, reply } = play.quitter;
    const refusal = reply.ok ? "" : ` Its last action was refused: ${reply.message}`;
    return { text: QUIT + refusal, place: placeAt(tick, player) };
  }
  return stayer && { text: stayer.why, place: placeAt(Infinity, stayer.player) };
}

/**
 * Returns what cost the bot most, the dearest first.
 * @param {Game | Hunts} play
 * @returns {Advice[]}
 */
export function adviceOn(play) {
  const cause = causeOf(play);
  if (play.fault && cause) return [cause];
  if (play instanceof Hunts) return lossesIn(play);
  const own = play.explanation.teams.find((/** @type {any} */ { team }) => team === play.team);
  const { advice, advice_at } = own ?? play.explanation.teams[0];
  /** @type {(text: string, at: number) => Advice} */
  const placed = (text, at) => {
    const { topic, ms, player } = advice_at[at];
    // The server knows only that a seat was given up.
    if (topic === "removed" && play.quitter && cause) return cause;
    return { text, place: { ms: ms + stepMsOf(play), player } };
  };
  const all = advice.map(placed);
  return all.length || !cause ? all : [cause];
}

/** @param {Hunts} hunts */
function lossesIn({ endings, samples }) {
  const losses = Map.groupBy(endings, (ending) => ending);
  return [...losses]
    .filter(([ending]) => ending in LOSSES)
    .sort(([, some], [, others]) => others.length - some.length)
    .map(([ending, { length }]) => ({
      text: LOSSES[ending](counted(length, "hunt")),
      place: samples.get(ending),
    }));
}
