// @ts-check
// What the editor offers as one types, and shows under the pointer.

import { refusalOf } from "../wire/refusal.js";
import { isStrategy } from "./entry.js";
import { entryCard, formOf, guide, parametersOf } from "./guide.js";

/** @import { Entry } from "./guide.js" */

// A beginner needs few of a language's own words.
/** @type {Record<string, string>} */
const WORDS = {
  python: `False None True abs all and any break class continue def dict elif else enumerate for from
    import len list max min not print range return reversed set sorted str sum tuple while zip`,
  javascript: `Map Math Object Set async await break class console const continue else export extends
    false for function import let new null return true while`,
};
const NOT_CODE = ["Comment", "LineComment", "BlockComment", "String"];

/**
 * Returns the editor's extensions for a bot in this language.
 * @param {any} libraries
 * @param {string} language
 */
export function completing(libraries, language) {
  const { autocompletion, hoverTooltip, ifNotIn } = libraries;
  const sources = [libraries[`${language}Locals`], (/** @type {any} */ at) => offer(at, language)];
  return [
    autocompletion({ override: sources.map((source) => ifNotIn(NOT_CODE, source)) }),
    hoverTooltip((/** @type {any} */ view, /** @type {number} */ at) => tip(view, at, language)),
  ];
}

/**
 * Returns the class, such as Miner, whose member would be written at this place.
 * @param {any} state
 * @param {number} place
 * @param {string} language
 */
function ownerAt(state, place, language) {
  const source = String(state.doc);
  const before = state.sliceDoc(state.doc.lineAt(place).from, place);
  const object = before.match(/(\w+)(\(\))?\.$/)?.[1];
  const isTeam = isStrategy({ language, source, game: "mine" });
  if (!object) {
    const startsMethod = language === "python" ? /^\s+def $/ : /^\s{1,4}$/;
    return isTeam && startsMethod.test(before) ? "Strategy" : undefined;
  }
  if (object === "Action") return object;
  if (isTeam && ["self", "this", "super"].includes(object)) return "Strategy";
  /** @param {string} name */
  const parameterOf = (name) => source.match(new RegExp(`\\b${name}\\(\\s*(\\w+)`))?.[1];
  if (["miner", parameterOf("dig")].includes(object)) return "Miner";
  return ["hunter", parameterOf("hunt")].includes(object) ? "Hunter" : undefined;
}

/** Typing goes on without the guide while the server is away. */
const guideIfThere = () => guide().catch((error) => void refusalOf(error));

/**
 * @param {any} context
 * @param {string} language
 */
async function offer(context, language) {
  const { from, text } = context.matchBefore(/\w*/);
  const isAfterDot = context.state.sliceDoc(from - 1, from) === ".";
  if (!text && !isAfterDot && !context.explicit) return null;
  const known = await guideIfThere();
  if (!known) return null;
  /** @type {(entry: Entry, owner: string) => object} */
  const option = (entry, owner) => {
    const form = formOf(entry, language);
    const info = () => entryCard(entry, language, owner);
    const type = form.parameters ? "method" : "property";
    return { label: form.name, detail: parametersOf(form), type, info };
  };
  /** @type {(labels: string[], type: string) => object[]} */
  const plain = (labels, type) => labels.map((label) => ({ label, type }));

  const owner = ownerAt(context.state, from, language);
  const options = [];
  if (owner === "Action") options.push(...plain(known.actions, "constant"));
  else if (owner) options.push(...known.classes[owner].members.map((one) => option(one, owner)));
  if (!isAfterDot) {
    options.push(...Object.entries(known.classes).map(([name, entry]) => option(entry, name)));
    options.push(...plain(["Action", ...WORDS[language].split(/\s+/)], "keyword"));
  }
  return { from, options, validFor: /^\w*$/ };
}

/**
 * @param {any} view
 * @param {number} place
 * @param {string} language
 */
async function tip({ state }, place, language) {
  const word = state.wordAt(place);
  const known = word && (await guideIfThere());
  if (!known) return null;
  const name = state.sliceDoc(word.from, word.to);
  const isClass = Object.hasOwn(known.classes, name);
  const owner = isClass ? name : ownerAt(state, word.from, language);
  const chapter = known.classes[owner];
  /** @param {Entry} entry */
  const isIt = (entry) => formOf(entry, language).name === name;
  const entry = chapter && [chapter, ...chapter.members].find(isIt);
  if (!entry) return null;
  const create = () => ({ dom: entryCard(entry, language, owner) });
  return { pos: word.from, end: word.to, create };
}
