// @ts-check
// Makes a bot of the user's own file, zip or folder.

import { bytesOf } from "../parts/files.js";
import { Refusal } from "../wire/refusal.js";
import { gameOf, usesSockets } from "./entry.js";
import { botAmong, languageOf, MOST_BYTES, ownProgram } from "./laid-out.js";
import { freeName } from "./storage.js";

/** @import { Bot } from "./shapes.js" */

const CURE =
  "To work here, press + and start from a miner or a hunter. To go on with this bot, open a terminal in its folder and type “mine-arena check-bot --bot .”";
// What a system or a tool has left in a folder.
const LITTER = /(^|\/)(\.[^/]*|__MACOSX|__pycache__|node_modules)\/|\/$/;
const MOST_FILES = 100;

/**
 * Opens a .py, a .js or a zip.
 * @param {File} file
 * @param {any} libraries
 * @returns {Promise<Bot>}
 */
export async function openedFile(file, { unzipSync }) {
  /** @param {string} cause */
  const refusal = (cause) => new Refusal("bad_file", `${file.name} ${cause}.`);
  const name = freeName(file.name.replace(/\.\w+$/, ""));
  const bytes = await bytesOf(file, 0, 20 * MOST_BYTES);
  if (/\.zip$/i.test(file.name)) {
    const files = unzipped(bytes, unzipSync);
    if (!files) throw refusal("is not a whole zip");
    return { name, ...botAmong(fromItsTop(files), file.name, CURE) };
  }
  const language = languageOf(file.name);
  if (!language) throw refusal("is no bot: open a .py, a .js or a zip");
  if (bytes.length > MOST_BYTES) throw refusal("is too large to keep in a browser");
  const source = textOf(bytes)?.replace(/\r\n?/g, "\n");
  if (source === undefined) throw refusal("is not text in UTF-8. Save it as that");
  if (usesSockets(source)) {
    throw new Refusal("bad_file", `${ownProgram(file.name)}. ${CURE}`);
  }
  return { name, language, game: gameOf(language, source) ?? "mine", source };
}

/**
 * Opens all the files that a browser has found in a folder.
 * @param {File[]} found
 * @returns {Promise<Bot>}
 */
export async function openedFolder(found) {
  const [folder] = found[0].webkitRelativePath.split("/");
  /** @type {[string, string | null][]} */
  const files = [];
  for (const file of found) {
    const path = file.webkitRelativePath.slice(folder.length + 1);
    if (LITTER.test(path) || files.length === MOST_FILES) continue;
    files.push([path, file.size > MOST_BYTES ? null : textOf(await bytesOf(file))]);
  }
  return { name: freeName(folder), ...botAmong(fromItsTop(files), folder, CURE) };
}

/**
 * Returns each path with its text, or null for a zip that cannot be read.
 * @param {Uint8Array} bytes
 * @param {any} unzipSync
 * @returns {[string, string | null][] | null}
 */
function unzipped(bytes, unzipSync) {
  /** @type {string[]} */
  const paths = [];
  /** @param {{name: string, originalSize: number}} entry */
  const filter = ({ name, originalSize }) => {
    if (LITTER.test(name) || paths.length === MOST_FILES) return false;
    paths.push(name);
    return originalSize <= MOST_BYTES;
  };
  try {
    const contents = unzipSync(bytes, { filter });
    return paths.map((path) => [path, contents[path] ? textOf(contents[path]) : null]);
  } catch {
    return null;
  }
}

/**
 * Returns the files by their paths from the deepest folder that holds them all.
 * @param {[string, string | null][]} files
 * @returns {Record<string, string | null>}
 */
function fromItsTop(files) {
  const top = files[0]?.[0].match(/^[^/]*\//)?.[0];
  if (!top || !files.every(([path]) => path.startsWith(top))) return Object.fromEntries(files);
  return fromItsTop(files.map(([path, text]) => [path.slice(top.length), text]));
}

/** @param {Uint8Array} bytes */
function textOf(bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return text.includes("\0") ? null : text;
  } catch {
    return null;
  }
}
