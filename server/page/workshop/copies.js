// @ts-check
// Which bots' code exists outside this browser too, so that removing it from here loses nothing.

import { thisBrowser } from "../wire/memory.js";

/** @typedef {import("./shapes.js").Bot} Bot */

const COPIES = "copies v1";
const MOST_NOTED = 500;

/**
 * Its length and its FNV-1a hash. Plain HTTP has no crypto.subtle.
 * @param {Bot} bot
 */
function fingerprintOf({ source }) {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(source)) hash = Math.imul(hash ^ byte, 0x01000193);
  return `${source.length} ${hash >>> 0}`;
}

/** @returns {string[]} */
const noted = () => thisBrowser.get(COPIES) ?? [];

/** @param {Bot} bot */
export const hasCopy = (bot) => noted().includes(fingerprintOf(bot));

/**
 * For a starter, and for what the class's server has.
 * @param {Bot} bot
 */
export function noteCopy(bot) {
  if (!hasCopy(bot)) thisBrowser.set(COPIES, [...noted(), fingerprintOf(bot)].slice(-MOST_NOTED));
}

export const forgetCopies = () => thisBrowser.set(COPIES, undefined);
