// @ts-check
// The library's docstrings, which the server gathers, as the help and the editor show them.

import { h } from "../parts/dom.js";
import { ours } from "./bots.js";

/** @typedef {{name: string, parameters: string | null, example: string}} Form */
/** @typedef {{text: string, python: Form, javascript: Form}} Entry */
/** @typedef {{classes: Record<string, Entry & {members: Entry[]}>, actions: string[]}} Guide */

/** @type {Promise<Guide> | undefined} */
let fetching;

/**
 * May be refused.
 * @returns {Promise<Guide>}
 */
export function guide() {
  fetching ??= ours("guide.json").then(JSON.parse, (error) => {
    fetching = undefined;
    throw error;
  });
  return fetching;
}

/**
 * @param {Entry} entry
 * @param {string} language
 */
export const formOf = (entry, language) =>
  language === "python" ? entry.python : entry.javascript;

/**
 * A parameter that the library's own method ignores begins with a mark, which is left out here.
 * @param {Form} form
 */
export const parametersOf = ({ parameters }) => parameters?.replace(/\b_/g, "") ?? "";

/**
 * Returns the text with what is between backticks as code, and in this language.
 * @param {string} text
 * @param {string} language
 * @param {string} [owner] The class that it is about. A Strategy's names are those of a percept.
 */
export function withCode(text, language, owner) {
  /** @param {string} name */
  const translated = (name) => {
    if (language === "python") return name;
    if (name === "None") return "null";
    return owner === "Strategy" ? name : name.replace(/_(\w)/g, (_, next) => next.toUpperCase());
  };
  return text.split("`").map((piece, at) => (at % 2 ? h("code", translated(piece)) : piece));
}

/**
 * @param {Entry} entry
 * @param {string} language
 * @param {string} owner
 */
export function entryCard(entry, language, owner) {
  const form = formOf(entry, language);
  const isMember = form.name !== owner && owner !== "Strategy";
  const prefix = isMember ? `${owner.toLowerCase()}.` : "";
  return h(
    ".entry",
    h("h3", h("code", prefix + form.name + parametersOf(form))),
    h("p", withCode(entry.text, language, owner)),
    h("pre", form.example),
  );
}
