// @ts-check
// What a bot's game and its series of hunts have in common: its lines, its prints and its fault.

import { Refusal } from "../wire/refusal.js";
import { Fault } from "./runner.js";

/** @import { Runner } from "./runner.js" */
/** @import { Bot } from "./shapes.js" */

const MOST_PRINTS = 20_000;

export class Play {
  /**
   * For each tick, the line that made each player's action.
   * @type {Record<number, number>[]}
   */
  lines = [];
  /** @type {{tick: number, text: string}[]} */
  prints = [];
  /**
   * What ended the bot's part early, if anything did.
   * @type {Refusal | null}
   */
  fault = null;
  /** Whether the bot could be started at all. */
  hasBegun = false;

  /**
   * @param {Runner} runner
   * @param {Bot} bot
   */
  constructor(runner, bot) {
    this.runner = runner;
    this.bot = bot;
  }

  /** Whether it was stopped, or lost its server, through no fault of the bot's. */
  get isAbandoned() {
    return this.fault !== null && !(this.fault instanceof Fault);
  }

  /** Whether nothing of it counts. At marking, too, a bot that hangs forfeits that game. */
  get isForfeit() {
    return this.fault instanceof Fault && !this.fault.isCrash;
  }

  /**
   * Starts the bot afresh. Returns whether it can play, and otherwise has its `fault`.
   * @param {AbortSignal} signal
   */
  async load(signal) {
    this.runner.onPrint = (text) => {
      this.prints.push({ tick: this.lines.length, text });
      if (this.prints.length > MOST_PRINTS) this.prints.splice(0, MOST_PRINTS / 2);
    };
    try {
      await this.runner.load(this.bot, signal);
      this.hasBegun = true;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.fault = error;
    }
    return this.hasBegun;
  }

  /**
   * Gives the bot its replies by player, and returns the next request of each that goes on.
   * @param {Record<number, object>} replies
   * @param {string[]} ops Those that it may ask for.
   * @param {AbortSignal} signal
   * @returns {Promise<Record<number, {request: any, line: number}>>}
   */
  async step(replies, ops, signal) {
    if (signal.aborted) throw new Refusal("stopped", "It was stopped.");
    const orders = (await this.runner.step(replies)) ?? {};
    const given = Object.keys(replies).filter((player) => orders[player]);
    if (!given.every((player) => ops.includes(orders[player].request?.op))) {
      throw new Fault({ text: "That is no action." });
    }
    return Object.fromEntries(given.map((player) => [player, orders[player]]));
  }
}
