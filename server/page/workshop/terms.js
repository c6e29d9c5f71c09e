// @ts-check
// The form that says which game a Run plays.

import { h } from "../parts/dom.js";
import { field, mazeOptions, numberInput, options, seedInput, valuesOf } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { thisBrowser } from "../wire/memory.js";

const LIKE_LADDER = "like the ladder";
const ALONE = "none";
// A comparison needs many mazes. In place of one that is fixed, it takes quick ones of every kind.
const SMALL = { width: 15, height: 11, diamonds: 12 };

export const randomSeed = () => Math.floor(Math.random() * 1e6);

export class TermsForm {
  #kinds;
  #ladder;
  // The user's own number, which comes back when the ladder's is no longer shown.
  #miners;

  /**
   * @param {{mazes: string[], kinds: string[], strategies: string[]}} offer
   * @param {any} [ladder] The terms of its heats.
   */
  constructor(offer, ladder) {
    this.#kinds = offer.kinds;
    this.#ladder = ladder;
    const usual = { maze: "first-shift", miners: 1, rival: ALONE, seed: 1 };
    const kept = { ...usual, ...thisBrowser.get("practice") };
    this.#miners = kept.miners;
    const mazes = [options(ladder ? [LIKE_LADDER] : [], kept.maze), mazeOptions(offer, kept.maze)];
    const rivals = options([ALONE, ...offer.strategies], kept.rival);
    this.element = h(
      "form.terms",
      { onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
      field("Maze", h("select", { name: "maze", onchange: () => this.#showMiners() }, mazes)),
      field("Miners", numberInput({ name: "miners", min: 1, max: 16, value: kept.miners })),
      field("Rival", h("select", { name: "rival" }, rivals)),
      field("Seed", seedInput(kept.seed)),
    );
    this.#showMiners();
  }

  /** @param {string} game A hunt has only a seed. */
  suit(game) {
    this.element.classList.toggle("of-hunts", game === "wumpus");
  }

  /**
   * Returns the fields of `practice` for one Run, and some words for them. May be refused.
   * @param {string} game
   */
  chosen(game) {
    const values = this.#values();
    const seed = values.seed ?? randomSeed();
    if (game === "wumpus") return { terms: { seed }, words: `hunts, seed ${seed}` };
    const terms = this.#termsOf(values, seed);
    return { terms, words: `${values.maze}, ${company(terms)}, seed ${seed}` };
  }

  /**
   * Returns a function from a seed to the fields of `practice`, and some words. May be refused.
   * @param {string} game
   * @returns {{termsOf: (seed: number) => object, words: string}}
   */
  course(game) {
    if (game === "wumpus") return { termsOf: (seed) => ({ seed }), words: "the same hunts" };
    const values = this.#values();
    const isFixed = ![LIKE_LADDER, ...this.#kinds].includes(values.maze);
    /** @param {number} seed */
    const termsOf = (seed) => {
      const terms = this.#termsOf(values, seed);
      return isFixed ? { ...terms, ...SMALL, maze: this.#kinds[seed % this.#kinds.length] } : terms;
    };
    const mazes = isFixed ? "small mazes of every kind" : `mazes (${values.maze})`;
    return { termsOf, words: `the same ${mazes}, with ${company(termsOf(0))}` };
  }

  /** @returns {Record<string, any>} */
  #values() {
    /** @type {Record<string, any>} */
    const values = { miners: Number(this.#miners), ...valuesOf(this.element) };
    thisBrowser.set("practice", { ...values, seed: values.seed ?? null });
    return values;
  }

  /**
   * @param {Record<string, any>} values
   * @param {number} seed
   */
  #termsOf({ maze, miners, rival }, seed) {
    const terms = { maze, miners, seed, rivals: rival === ALONE ? [] : [rival] };
    if (maze !== LIKE_LADDER) return terms;
    const { kinds, diamond_share: share, ...rest } = this.#ladder;
    if (share) rest.diamonds = `${Number((100 * share).toFixed(4))}%`;
    return { ...terms, ...rest, maze: kinds[seed % kinds.length] };
  }

  #showMiners() {
    const { maze, miners } = this.element.elements;
    if (!miners.disabled) this.#miners = miners.value;
    miners.disabled = maze.value === LIKE_LADDER;
    miners.value = miners.disabled ? this.#ladder.miners : this.#miners;
  }
}

/** @param {{miners: number, rivals: string[]}} terms */
const company = ({ miners, rivals }) => [counted(miners, "miner"), ...rivals].join(" against ");
