// @ts-check
// The names under which a browser keeps the workshop's things, and the move from version 1 of those.

import { thisBrowser } from "../wire/memory.js";

export const BOT = "bot v2 ";
export const VERSIONS = "bot versions v2 ";
export const PASSED = "lessons passed v2";
export const LADDER_KEY = "ladder key v2 ";

/**
 * Whether a user's own work is kept under this name. Some may still wait for room to be moved to.
 * @param {string} name
 */
export const isWork = (name) =>
  /^(open bot$|(bot|bot versions|lessons passed|ladder key) v\d)/.test(name);

/** In version 1 every bot was a miner, and a ladder had room for one name. */
function migrate() {
  for (const old of thisBrowser.names()) {
    const value = thisBrowser.get(old);
    if (value && old.startsWith("bot v1 ")) {
      // A tab of the earlier release may have written it since the last migration.
      const name = freeName(value.name);
      move(old, BOT + name, { ...value, name, game: "mine" });
    } else if (value && old.startsWith("ladder key v1 ")) {
      move(old, `${LADDER_KEY}${old.split(" ").at(-1)} ${value.key}`, { ...value, at: 0 });
    }
  }
}

/**
 * Returns the name, or the nearest that no bot has.
 * @param {string} wanted
 */
export function freeName(wanted) {
  let name = wanted;
  for (let number = 2; thisBrowser.get(BOT + name); number++) name = `${wanted}-${number}`;
  return name;
}

/**
 * A browser that has no room for both keeps the old one, until the next visit.
 * @param {string} from
 * @param {string} to
 * @param {unknown} value
 */
function move(from, to, value) {
  if (thisBrowser.set(to, value)) thisBrowser.set(from, undefined);
}

migrate();
