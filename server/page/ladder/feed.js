// Asks for the board every few seconds, and tells the parts of the screen.

import { sparingClicks } from "../parts/dom.js";
import { refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";

const POLL_MS = 2000;

/** Any change to this screen may move what is under the pointer, so it waits for a click's end. */
export const afterClick = () => new Promise((resolve) => sparingClicks(document.body, resolve));

export class BoardFeed {
  board = null;
  #signal;
  #listeners = [];
  #absent = () => {};
  #asking = false;

  constructor(signal) {
    this.#signal = signal;
    const timer = setInterval(() => this.#asking || document.hidden || this.refresh(), POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  onBoard(listener) {
    this.#listeners.push(listener);
  }

  onAbsence(listener) {
    this.#absent = listener;
  }

  /** Calls `load` when a heat was rated or a name changed, and again if it could not finish. */
  onChange(load) {
    let loaded;
    this.onBoard(async ({ rated, standings }) => {
      const key = JSON.stringify([rated, standings.map((standing) => standing.name)]);
      if (key === loaded) return;
      loaded = key;
      await load().catch((error) => {
        refusalOf(error);
        loaded = undefined;
      });
    });
  }

  async refresh() {
    this.#asking = true;
    try {
      this.board = await server.ask("standings");
      await afterClick();
      if (!this.#signal.aborted) for (const listener of this.#listeners) listener(this.board);
    } catch (error) {
      if (refusalOf(error).code === "no_ladder") this.#absent();
    } finally {
      this.#asking = false;
    }
  }
}
