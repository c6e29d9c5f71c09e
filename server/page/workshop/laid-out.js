// @ts-check
// Finds the workshop's kind of bot among the files of a folder, or of a version that was handed in.

import { listed } from "../parts/words.js";
import { Refusal } from "../wire/refusal.js";
import { gameOf, usesSockets } from "./entry.js";

/** @import { Files } from "../classroom/shapes.js" */

export const MOST_BYTES = 500_000;
/** The workshop adds these to a bot.js. */
export const HELPERS = ["library.js", "main.js"];

/** @type {Record<string, string>} */
const OTHER_LANGUAGES = { java: "Java", c: "C", cc: "C++", cpp: "C++", go: "Go", rs: "Rust" };
// What a bot needs none of, gets again when it is handed in, or left behind when it ran.
const SPARE = /^(bot\.toml|package\.json|\..*|.*\.(md|mine)|__pycache__\/.*)$/;

/**
 * Returns a version's language, game and source. What the workshop cannot run is refused.
 * @param {Files} files
 * @param {number} version
 */
export const botIn = (files, version) =>
  botAmong(files, `version ${version}`, "Code shows it, and Download saves it.");

/**
 * @param {Files} files
 * @param {string} subject What the files are called in a refusal.
 * @param {string} cure What a refusal ends with.
 */
export function botAmong(files, subject, cure) {
  /** @param {string} cause */
  const refusal = (cause) =>
    new Refusal("bad_file", `The workshop cannot run ${subject}: ${cause}. ${cure}`);
  const added = ["bot.js", ...HELPERS].every((name) => name in files) ? HELPERS : [];
  const names = Object.keys(files).filter((name) => !SPARE.test(name) && !added.includes(name));
  const other = names.map((name) => OTHER_LANGUAGES[endingOf(name)]).find(Boolean);
  if (other) throw refusal(`it is in ${other}, and the workshop has Python and JavaScript`);
  if (names.length > 1) throw refusal(`it has ${listed(names)}, and a bot there is one file`);

  const [name = ""] = names;
  const language = languageOf(name);
  if (!language) throw refusal("it has no bot in Python or JavaScript");
  const source = files[name]?.replace(/\r\n?/g, "\n");
  if (source === undefined || source.length > MOST_BYTES) {
    throw refusal(`${name} is too large, or is not text in UTF-8`);
  }
  // The workshop's own zips open even with a slip in them, since mending it is why they are opened.
  const settings = files["bot.toml"] ?? "";
  const isOurs = added.length > 0 || /^strategy = "bot\.py:/m.test(settings);
  const game = gameOf(language, source);
  if (!isOurs && (!game || usesSockets(source))) throw refusal(ownProgram(name));
  return {
    language,
    source,
    game: settings.match(/^game = "(mine|wumpus)"/m)?.[1] ?? game ?? "mine",
  };
}

/** @param {string} name */
export const ownProgram = (name) =>
  `${name} is a program of its own, and the workshop calls a function dig(miner) or hunt(hunter), or a Strategy`;

/** @param {string} name */
const endingOf = (name) => name.slice(name.lastIndexOf(".") + 1).toLowerCase();

/** @param {string} name */
export const languageOf = (name) => ({ py: "python", js: "javascript" })[endingOf(name)];
