// @ts-check
// A series of hunts by a bot. One hunt of each ending is kept, to be replayed.

import { refusalOf } from "../wire/refusal.js";
import { Socket } from "../wire/socket.js";
import { Play } from "./play.js";
import { Fault } from "./runner.js";

/**
 * One hunt, with a view for its start and one after each action. Its player is 1.
 * @typedef {Pick<Play, "bot" | "lines" | "prints" | "fault"> & {number: number, views: any[]}} Sample
 */

const OPS = ["look", "move", "toss"];
// A hunt with fewer actions shows little, so a longer one takes its place.
const WORTH_WATCHING = 6;

export class Hunts extends Play {
  /**
   * How each hunt ended. A fault ends the series, and its hunt is "unfinished".
   * @type {string[]}
   */
  endings = [];
  /** @type {Map<string, Sample>} */
  samples = new Map();
  count = 0;
  mostScore = 1;

  /** What a part measures. */
  get figures() {
    const finished = this.endings.filter((ending) => ending !== "unfinished");
    return { won: finished.filter((ending) => ending === "won").length, finished: finished.length };
  }

  /** What a comparison counts. A hunt that a fault kept from being played is no loss. */
  get scores() {
    return this.endings.map((ending) => Number(ending === "won"));
  }

  /**
   * @param {{match: string, key: string, hunts: number, most_actions: number}} call
   * @param {(op: string) => Promise<any>} ask Asks about the match.
   * @param {AbortSignal} signal
   * @param {boolean} [isBrief]
   */
  async playOut({ match, key, hunts, most_actions }, ask, signal, isBrief) {
    this.count = hunts;
    const seat = new Socket();
    try {
      await seat.greet();
      await seat.ask("join", { match, key });
      while (this.endings.length < hunts && !this.fault) {
        const actions = await this.#hunt(seat, most_actions, signal);
        const ending = String(this.endings.at(-1));
        const keptLength = this.samples.get(ending)?.lines.length ?? -1;
        const isBetter = keptLength < Math.min(actions.length, WORTH_WATCHING);
        if (isBrief || !(isBetter || this.fault)) continue;
        const { bot, lines, prints, fault } = this;
        const views = await viewsOf(actions, seat, ask);
        this.samples.set(ending, { bot, lines, prints, fault, views, number: this.endings.length });
      }
    } finally {
      seat.close();
    }
  }

  /**
   * Plays the next hunt, and returns the actions that the rules took.
   * @param {Socket} seat
   * @param {number} most
   * @param {AbortSignal} signal
   */
  async #hunt(seat, most, signal) {
    // To the worker, each hunt is a new player.
    const number = this.endings.length + 1;
    if (number > 1) {
      this.lines = [];
      this.prints = [];
    }
    const actions = [];
    let reply = await seat.ask(number > 1 ? "again" : "look");
    let ending = null;
    try {
      for (let asked = 0; ; asked++) {
        const order = (await this.step({ [number]: reply }, OPS, signal))[number];
        if (!order) break;
        if (asked > most) {
          const text = `It took ${most} actions in one hunt. Does it go round in circles?`;
          throw new Fault({ text, line: order.line });
        }
        reply = await seat.exchange(order.request);
        if (!reply.ok || order.request.op === "look") continue;
        actions.push(order.request);
        this.lines.push({ 1: order.line });
        ending = reply.outcome;
      }
    } catch (error) {
      this.fault = refusalOf(error);
    }
    this.endings.push(ending ?? "unfinished");
    return actions;
  }
}

/**
 * Has the same hunt dealt again, and looks at it after each of these actions.
 * @param {object[]} actions
 * @param {Socket} seat
 * @param {(op: string) => Promise<any>} ask
 */
async function viewsOf(actions, seat, ask) {
  const views = [];
  for (const request of [{ op: "again", same: true }, ...actions]) {
    await seat.exchange(request);
    views.push((await ask("snapshot")).view);
  }
  return views;
}
