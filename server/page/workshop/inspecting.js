// @ts-check
// Puts what a bot gives to console.log into words.

const DEEPEST = 6;

/** @param {unknown} value */
export const shown = (value) => (typeof value === "string" ? value : described(value, []));

/**
 * @param {any} value
 * @param {unknown[]} within The objects that hold it, from the outermost in.
 * @returns {string}
 */
function described(value, within) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value !== "object" || value === null) return String(value);
  if ([Error, Date, RegExp].some((kind) => value instanceof kind)) return String(value);
  if (within.includes(value)) return "[circular]";
  if (within.length === DEEPEST) return "…";

  /** @param {unknown} part */
  const inner = (part) => described(part, [...within, value]);
  if (Array.isArray(value)) return `[${Array.from(value, inner).join(", ")}]`;
  const name = value.constructor?.name ?? "Object";
  const parts = partsOf(value, inner).join(", ");
  return name === "Object" ? `{${parts}}` : `${name} {${parts}}`;
}

/**
 * @param {object} value
 * @param {(part: unknown) => string} inner
 */
function partsOf(value, inner) {
  if (value instanceof Set) return [...value].map(inner);
  if (value instanceof Map) return [...value].map(([key, it]) => `${inner(key)} => ${inner(it)}`);
  return Object.entries(value).map(([key, it]) => `${key}: ${inner(it)}`);
}
