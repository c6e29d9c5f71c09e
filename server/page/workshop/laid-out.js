// @ts-check
// Finds the workshop's kind of bot among the files of a version that was handed in.

import { listed } from "../parts/words.js";
import { Refusal } from "../wire/refusal.js";
import { MOST_BYTES } from "./bots.js";
import { entryOf } from "./runner.js";

/** @import { Files } from "../classroom/shapes.js" */

/** @type {Record<string, string>} */
const OTHER_LANGUAGES = { java: "Java", c: "C", cc: "C++", cpp: "C++", go: "Go", rs: "Rust" };
// What a bot needs none of, or gets again when it is handed in.
const SPARE = /^(bot\.toml|package\.json|\..*|.*\.md)$/;
/** The workshop adds these to a bot.js. */
export const HELPERS = ["library.js", "main.js"];

/**
 * Returns the language and the source. What the workshop cannot run is refused, with the reason.
 * @param {Files} files
 * @param {number} version
 */
export function botIn(files, version) {
  /** @param {string} cause */
  const refusal = (cause) =>
    new Refusal(
      "bad_file",
      `The workshop cannot run version ${version}: ${cause}. Code shows it, and Download saves it.`,
    );
  /** @param {string} name */
  const endingOf = (name) => name.slice(name.lastIndexOf(".") + 1).toLowerCase();
  const added = ["bot.js", ...HELPERS].every((name) => name in files) ? HELPERS : [];
  const names = Object.keys(files).filter((name) => !SPARE.test(name) && !added.includes(name));
  const other = names.map((name) => OTHER_LANGUAGES[endingOf(name)]).find(Boolean);
  if (other) throw refusal(`it is in ${other}, and the workshop has Python and JavaScript`);
  if (names.length > 1) throw refusal(`it has ${listed(names)}, and a bot there is one file`);

  const [name = ""] = names;
  const language = { py: "python", js: "javascript" }[endingOf(name)];
  if (!language) throw refusal("it has no bot in Python or JavaScript");
  const source = files[name]?.replace(/\r\n?/g, "\n");
  if (source === undefined || source.length > MOST_BYTES) throw refusal(`${name} is too large`);
  // The workshop's own zips open even with a slip in them, since mending it is why they are opened.
  const isOurs = added.length > 0 || /^strategy = "bot\.py:/m.test(files["bot.toml"] ?? "");
  if (!isOurs && !hasEntry(language, source)) {
    throw refusal(`${name} is a program of its own, and the workshop calls a function dig(miner)`);
  }
  return { language, source };
}

/**
 * @param {string} language
 * @param {string} source
 */
function hasEntry(language, source) {
  if (language === "javascript") return /^export\b.*\bdig\b/m.test(source);
  return entryOf({ source }) !== "dig" || /^(async\s+)?def\s+dig\b/m.test(source);
}
