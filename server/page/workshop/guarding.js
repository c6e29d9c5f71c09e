// @ts-check
// Lets the worker end a loop in JavaScript, which nothing can interrupt, and name its line.

// For each kind of loop, the parts after which its body may come.
/** @type {Record<string, string[]>} */
const HEADS = {
  WhileStatement: ["ParenthesizedExpression"],
  ForStatement: ["ForSpec", "ForInSpec", "ForOfSpec"],
  DoStatement: ["do"],
};

/**
 * Returns the source with a call of the worker's `$guard` in each loop. No line moves.
 * @param {string} source
 * @param {any} libraries
 */
export function guarded(source, libraries) {
  /** @type {number[]} */
  const places = [];
  /** @param {any} cursor */
  const enter = ({ name, node }) => {
    const head = HEADS[name]?.map((part) => node.getChild(part)).find(Boolean);
    if (head) places.push(head.to);
  };
  libraries.javascript().language.parser.parse(source).iterate({ enter });
  let text = source;
  for (const place of places.sort((a, b) => b - a)) {
    const line = source.slice(0, place).split("\n").length;
    // With its own else, it takes a body of any form, and no else of the bot's.
    text = `${text.slice(0, place)} if ($guard(${line})); else ${text.slice(place)}`;
  }
  return text;
}
