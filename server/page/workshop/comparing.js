// @ts-check
// Plays two versions of a bot through the same games, until the server's test can tell them apart.

import { counted } from "../parts/words.js";
import { Refusal } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { faultWords } from "./runner.js";
import { randomSeed } from "./terms.js";

/** @import { Bench } from "./bench.js" */
/** @import { Bot } from "./shapes.js" */

/** @typedef {{bot: Bot, name: string, total: number, faults: number, lastFault?: string}} Side */

/** @type {Record<string, number>} */
const MOST_GAMES = { mine: 300, wumpus: 5000 };
// A version that fails in so many first games is broken, and there is nothing to compare.
const HOPELESS = 3;

export class Comparison {
  verdict = "unclear";
  /**
   * The terms of the mine in which the new version fell furthest behind, if it ever did.
   * @type {{terms: any, by: number} | undefined}
   */
  worst;
  /** @type {number[]} */
  #differences = [];
  #interval = [0, 0];
  #rounds = 0;
  #mostScore = 0;
  #old;
  #new;

  /**
   * @param {{bot: Bot, name: string}} old
   * @param {{bot: Bot, name: string}} newer
   */
  constructor(old, newer) {
    this.#old = { ...old, total: 0, faults: 0 };
    this.#new = { ...newer, total: 0, faults: 0 };
  }

  /** What the games so far show. */
  get figures() {
    const { length } = this.#differences;
    if (!length) return "";
    const isMine = this.#new.bot.game === "mine";
    const per = isMine ? 1 : 100;
    const unit = isMine ? "diamonds carried out a game" : "wins in 100 hunts";
    /** @param {Side} side */
    const mean = (side) => ((per * side.total) / length).toFixed(1);
    const [low, high] = this.#interval.map((end) => signed(per * end));
    const games = counted(length, isMine ? "game" : "hunt");
    const doubt = `After ${games} each, the true difference is between ${low} and ${high}.`;
    const means = `${mean(this.#new)} ${unit}, against ${mean(this.#old)}.`;
    const failures = [this.#new, this.#old].filter((side) => side.faults).map(failuresOf);
    return [means, doubt, ...failures].join(" ");
  }

  get conclusion() {
    if (this.verdict !== "unclear") {
      return `Your ${this.#new.name} is ${this.verdict} than ${this.#old.name}.`;
    }
    return `It is unclear whether ${this.#new.name} is better than ${this.#old.name}.`;
  }

  /**
   * The test allows for being looked at after every game, so it may be stopped at any time.
   * @param {Bench} bench
   * @param {(seed: number) => object} termsOf
   * @param {AbortSignal} signal
   * @param {() => void} onNews
   */
  async play(bench, termsOf, signal, onNews) {
    const most = MOST_GAMES[this.#new.bot.game];
    let seed = randomSeed();
    while (this.verdict === "unclear" && this.#differences.length < most) {
      const terms = termsOf(seed++);
      this.#rounds += 1;
      const olds = await this.#scores(this.#old, bench, terms, signal);
      const news = await this.#scores(this.#new, bench, terms, signal);
      // Only hunts that both have played can be paired.
      const before = olds.slice(0, news.length);
      const after = news.slice(0, olds.length);
      const added = after.map((score, at) => score - before[at]);
      const differences = [...this.#differences, ...added];
      const tested = await server.ask("compare", { most_score: this.#mostScore, differences });
      this.verdict = tested.verdict;
      this.#interval = tested.interval;
      this.#differences = differences;
      this.#old.total += sumOf(before);
      this.#new.total += sumOf(after);
      const behind = -sumOf(added);
      if (behind > (this.worst?.by ?? 0)) this.worst = { terms, by: behind };
      onNews();
    }
  }

  /**
   * @param {Side} side
   * @param {Bench} bench
   * @param {object} terms
   * @param {AbortSignal} signal
   * @returns {Promise<number[]>}
   */
  async #scores(side, bench, terms, signal) {
    const play = bench.newPlay(side.bot);
    await bench.practise(play, terms, signal, { isBrief: true });
    if (play.isAbandoned) throw play.fault;
    if (play.fault) {
      side.faults += 1;
      side.lastFault = faultWords(play.fault);
    }
    if (play.fault && (!play.hasBegun || (side.faults === HOPELESS && this.#rounds === HOPELESS))) {
      throw new Refusal("fault", `Your ${side.name} keeps failing. ${side.lastFault}`);
    }
    this.#mostScore = play.mostScore;
    return play.scores;
  }
}

/** @param {Side} side */
const failuresOf = ({ name, faults, lastFault }) =>
  `Your ${name} failed ${counted(faults, "time")} (${lastFault}).`;

/** @param {number[]} numbers */
const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/**
 * With two digits at least, so that it shows which side of 0 it is on.
 * @param {number} end
 */
const signed = (end) =>
  (end > 0 ? "+" : "") + (Math.abs(end) < 1 ? end.toPrecision(2) : end.toFixed(1));
