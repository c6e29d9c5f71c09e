// @ts-check
// One miner's seat in a match.

import { retrying } from "../wire/retrying.js";
import { QUICK_PULSE_MS, Socket } from "../wire/socket.js";

export const ACTIONS = ["look", "turn", "move", "pickup", "return", "exit", "wait"];

/** It outlasts a connection: no action is lost, and none is repeated. */
export class Seat {
  player = 0;
  socket = new Socket(null, QUICK_PULSE_MS);
  #claim;
  #signal;
  #secret = null;
  #actions = 0;

  /**
   * @param {{match: string, key: string, team?: string}} claim The fields of `join`.
   * @param {AbortSignal} signal
   */
  constructor(claim, signal) {
    this.#claim = claim;
    this.#signal = signal;
  }

  take() {
    return retrying(() => this.#connect(), this.#signal);
  }

  /**
   * The reply, ok or not.
   * @param {{op: string}} request
   */
  async exchange(request) {
    const reply = await retrying(async () => {
      const ticket = this.socket.isClosed ? await this.#connect() : null;
      return ticket?.actions > this.#actions ? ticket.last : this.socket.exchange(request);
    }, this.#signal);
    if (ACTIONS.includes(request.op) && "x" in reply) this.#actions += 1;
    return reply;
  }

  async #connect() {
    if (this.socket.isClosed) this.socket = new Socket(null, QUICK_PULSE_MS);
    try {
      await this.socket.greet();
      const ticket = (await this.#resume()) ?? (await this.socket.ask("join", this.#claim));
      this.player = ticket.player;
      this.#secret = ticket.resume;
      return ticket;
    } catch (error) {
      this.socket.close();
      throw error;
    }
  }

  /** The ticket, or null if there is no seat to resume: a match that is waiting frees it at once. */
  async #resume() {
    if (!this.#secret) return null;
    const { match } = this.#claim;
    const ticket = await this.socket.exchange({ op: "join", match, resume: this.#secret });
    return ticket.ok ? ticket : null;
  }
}
