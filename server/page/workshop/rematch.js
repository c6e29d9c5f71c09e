// @ts-check
// A heat that is played again with new code. The rivals repeat what they did.

import { xmlOf } from "../editor/draft.js";
import { Game } from "./game.js";
import { Seat } from "./seat.js";

/** @import { Runner } from "./runner.js" */
/** @import { Bot } from "./shapes.js" */

export class Rematch extends Game {
  #key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  #heat;

  /**
   * @param {Runner} runner
   * @param {Bot} bot
   * @param {{header: any, records: any[]}} heat Its recording.
   * @param {string} team The one whose place the bot takes.
   */
  constructor(runner, bot, heat, team) {
    super(runner, bot);
    this.#heat = heat;
    this.team = team;
  }

  /** The request that opens the same mine, with the same starts and the same seed. */
  get terms() {
    const { view, seed } = this.#heat.header;
    const { hammers, chisels } = view.store;
    const starts = view.miners.filter((/** @type {any} */ { team }) => team === this.team);
    return {
      op: "create",
      title: "Rematch",
      maze_text: xmlOf({ name: view.settings.maze, hammers, chisels, rows: view.rows, starts }),
      seed,
      key: this.#key,
      seats: view.miners.length,
      minutes: view.duration_ms / 60_000,
      step_delay_ms: view.step_delay_ms,
      clock: "lockstep",
      fair_play: true,
      sealed: true,
      turn_timeout_ms: 0,
      idle_ms: 0,
    };
  }

  /**
   * @param {{match: string}} call
   * @param {AbortSignal} signal
   */
  async play({ match }, signal) {
    /** @type {Map<Seat, {player: number, team: string}>} */
    const miners = new Map();
    try {
      for (const miner of this.#heat.header.view.miners) {
        const seat = new Seat({ match, key: this.#key, team: miner.team }, signal);
        miners.set(seat, miner);
        await seat.take();
      }
      const own = [...miners.keys()].filter((seat) => miners.get(seat)?.team === this.team);
      const rivals = [...miners].filter(([seat]) => !own.includes(seat));
      const repeating = rivals.map(([seat, { player }]) => this.#repeat(seat, player));
      await Promise.all([this.steer(own, signal), ...repeating]);
    } finally {
      for (const seat of miners.keys()) seat.socket.close();
    }
  }

  /**
   * @param {Seat} seat
   * @param {number} player
   */
  async #repeat(seat, player) {
    await seat.exchange({ op: "ready" });
    for (const record of this.#heat.records) {
      if (record.input === "remove" && record.player === player) break;
      if (record.input !== "tick") continue;
      const step = record.steps.find((/** @type {any} */ one) => one.player === player);
      const { op, to, item } = step?.request ?? { op: "wait" };
      const request = { op, to, item };
      if (!("x" in (await seat.exchange(request)))) break;
    }
    await seat.exchange({ op: "leave" });
  }
}
