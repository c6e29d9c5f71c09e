// Tells players apart by a colour and, since colour alone will not do, by a letter or two.

import { h } from "./dom.js";

const HUES = 8;

/** A badge for each name, with letters that differ as far as they can. */
export function badgesFor(names) {
  const [badges, taken] = [new Map(), new Set()];
  for (const name of names) {
    if (badges.has(name)) continue;
    const [first = "?", ...rest] = name.match(/[\p{L}\p{N}]/gu) ?? [];
    const [initial, digits] = [first.toUpperCase(), name.match(/\d{1,3}$/)?.[0]];
    const numbered = digits && rest.length ? [digits.length < 2 ? initial + digits : digits] : [];
    const choices = [...numbered, initial, ...rest.map((letter) => initial + letter)];
    const letters = choices.find((choice) => !taken.has(choice)) ?? String(badges.size + 1);
    taken.add(letters);
    badges.set(name, { letters, hue: `hue-${badges.size % HUES}` });
  }
  return badges;
}

export const badge = ({ letters, hue }) =>
  h(`span.badge.${hue}`, { "aria-hidden": "true" }, letters);
