// The hunter's seat. It has a line of its own, since a seated connection may not watch.

import { complain } from "../parts/toasts.js";
import { Line } from "../wire/line.js";
import { heldOf, hold } from "../wire/memory.js";
import { refusalOf } from "../wire/refusal.js";

/** Has this tab take the seat as soon as it shows the match. */
export const reserveSeat = (match, name) => hold(match, { seat: { name } });

export class Seat {
  taken = false;
  #line = new Line();
  #match;
  #onChange;

  /** A reload or a lost connection gets the seat back, if the server is still keeping it. */
  constructor(signal, match, onChange) {
    this.#match = match;
    this.#onChange = onChange;
    const prepare = async (socket) => {
      const claim = heldOf(match).seat;
      if (claim) await this.#join(socket, claim).catch((error) => this.#lose(error));
    };
    this.#line.addEventListener("online", onChange);
    this.#line.addEventListener("offline", onChange);
    this.#line.keepUp({ signal, prepare });
  }

  get online() {
    return this.#line.online;
  }

  take(name, key) {
    return this.#join(this.#line, { name, key });
  }

  async ask(op, fields) {
    try {
      return await this.#line.ask(op, fields);
    } catch (error) {
      if (["not_seated", "removed"].includes(error.code)) this.#keep(undefined);
      throw error;
    }
  }

  async leave() {
    await this.ask("leave");
    this.#keep(undefined);
  }

  async #join(line, claim) {
    const { resume } = await line.ask("join", { match: this.#match, ...claim });
    this.#keep({ resume });
  }

  #lose(error) {
    if (refusalOf(error).code === "offline") throw error;
    complain("Your hunt is over: you were away for too long, or somebody else took the seat.");
    this.#keep(undefined);
  }

  #keep(claim) {
    hold(this.#match, { seat: claim });
    this.taken = claim !== undefined;
    this.#onChange();
  }
}
