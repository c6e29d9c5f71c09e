// @ts-check
// The versions of each bot that the browser keeps: its code at each Run, and how that went.

import { thisBrowser } from "../wire/memory.js";
import { BOT, VERSIONS } from "./storage.js";

/** @import { Bot, Score, Version } from "./shapes.js" */

// A browser has room for about five million characters. The bots themselves must always fit.
const MOST_CHARACTERS = 600_000;
const MOST_SCORES = 12;

/**
 * Returns them, the oldest first.
 * @param {Bot} bot
 * @returns {Version[]}
 */
export const versionsOf = (bot) => thisBrowser.get(VERSIONS + bot.name) ?? [];

/**
 * Keeps the bot's code as a version, unless it is one already. Returns the version's number.
 * @param {Bot} bot
 * @param {Score} [score]
 */
export function keepVersion(bot, score) {
  const versions = versionsOf(bot);
  let version = versions.find(({ source }) => source === bot.source);
  if (!version) {
    const number = (versions.at(-1)?.number ?? 0) + 1;
    version = { number, source: bot.source, at: Date.now(), scores: [] };
    versions.push(version);
  }
  if (score) {
    const others = version.scores.filter(({ task }) => task !== score.task);
    version.scores = [score, ...others].slice(0, MOST_SCORES);
  }
  while (versions.length > 2 && JSON.stringify(versions).length > MOST_CHARACTERS) versions.shift();
  // The bot may have been deleted while it ran.
  if (thisBrowser.get(BOT + bot.name)) keepAnyway(VERSIONS + bot.name, versions);
  return version.number;
}

/**
 * Returns the latest Run in this task, or else the latest of all.
 * @param {Bot} bot
 * @param {string} task
 */
export function lastRun(bot, task) {
  const runs = versionsOf(bot)
    .flatMap((version) => version.scores.map((score) => ({ version, score })))
    .sort((a, b) => a.score.at - b.score.at);
  return runs.findLast(({ score }) => score.task === task) ?? runs.at(-1);
}

/**
 * @param {Bot} bot
 * @param {Bot} [heir] The same bot under a new name, which takes them over.
 */
export function forgetVersions(bot, heir) {
  const versions = versionsOf(bot);
  thisBrowser.set(VERSIONS + bot.name, undefined);
  if (heir) keepAnyway(VERSIONS + heir.name, versions);
}

/**
 * Returns the bot with the code of its last version, if an earlier one has been restored since.
 * @param {Bot} bot
 * @returns {Bot | undefined}
 */
export function laterWork(bot) {
  const sources = versionsOf(bot).map(({ source }) => source);
  const source = sources.pop();
  return source !== undefined && sources.includes(bot.source) ? { ...bot, source } : undefined;
}

/**
 * Stores it, even if old versions must give way. Returns whether it will outlast a reload.
 * @param {string} name
 * @param {unknown} value
 */
export function keepAnyway(name, value) {
  let isKept = thisBrowser.set(name, value);
  // It may itself be the history that gave way.
  while (!isKept && makeRoom()) isKept = thisBrowser.set(name, thisBrowser.get(name));
  return isKept;
}

/** Gives up the older half of the longest history. Returns whether that made room. */
function makeRoom() {
  const names = thisBrowser.names().filter((name) => name.startsWith(VERSIONS));
  /** @param {string} name */
  const count = (name) => thisBrowser.get(name)?.length ?? 0;
  const [longest] = names.sort((a, b) => count(b) - count(a));
  if (!longest || count(longest) < 2) return false;
  const versions = thisBrowser.get(longest);
  if (thisBrowser.set(longest, versions.slice(Math.floor(versions.length / 2)))) return true;
  // Where nothing can be stored, they may as well last until a reload.
  thisBrowser.set(longest, versions);
  return false;
}
