// @ts-check
// Which of a bot's functions or classes plays, as far as its text tells.

/** @typedef {Omit<import("./shapes.js").Bot, "name">} Code */

/** @type {Record<string, RegExp>} */
const CLASSES = {
  python: /^class\s+(\w+)\s*\(([^)]*)\)/gm,
  javascript: /^(?:export\s+)?class\s+(\w+)\s+extends\s+(\w+)/gm,
};

/**
 * Returns the last class that is a Strategy, even by way of another.
 * @param {Code} code
 */
function strategyIn({ language, source }) {
  const strategies = ["Strategy"];
  for (const [, name, bases] of source.matchAll(CLASSES[language])) {
    if (bases.split(/\W+/).some((base) => strategies.includes(base))) strategies.push(name);
  }
  return strategies.slice(1).at(-1);
}

/** @param {Code} code */
export const isStrategy = (code) => code.game === "mine" && strategyIn(code) !== undefined;

/** @param {Code} code */
export const entryOf = (code) => (code.game === "wumpus" ? "hunt" : (strategyIn(code) ?? "dig"));

/**
 * Whether it opens a connection of its own, as the starters for a terminal do.
 * @param {string} source
 */
export const usesSockets = (source) =>
  /^(import|from) socket\b|\b(from |import\(|require\()["'](node:)?net["']/m.test(source);

/**
 * Returns the game for which a source has a function or a class, if there is one.
 * @param {string} language
 * @param {string} source
 */
export function gameOf(language, source) {
  const start = language === "python" ? "^def\\s+" : "^export\\b.*\\b";
  /** @param {string} name */
  const has = (name) => new RegExp(`${start}${name}\\b`, "m").test(source);
  if (has("dig") || isStrategy({ language, source, game: "mine" })) return "mine";
  return has("hunt") ? "wumpus" : undefined;
}
