// @ts-check
// The ladder keys that the browser keeps.

import { save } from "../parts/files.js";
import { thisBrowser } from "../wire/memory.js";
import { LADDER_KEY } from "./storage.js";

/** @typedef {{name: string, key: string}} Entrant */

/**
 * Returns those whose names in storage have this start, the latest first.
 * @returns {Entrant[]}
 */
export function keptKeys(start = LADDER_KEY) {
  const names = thisBrowser.names().filter((name) => name.startsWith(start));
  const kept = names.map((name) => thisBrowser.get(name)).filter(Boolean);
  return kept.sort((a, b) => b.at - a.at);
}

/** @param {Entrant} entrant */
export function saveKey({ name, key }) {
  const ladder = new URL("#ladder", location.href);
  save("ladder-key.txt", `Name: ${name}\nKey: ${key}\nLadder: ${ladder}\n`);
}
