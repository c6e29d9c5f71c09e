// The hunter's seat. It has a line of its own, since a seated connection may not watch.

import { complain } from "../parts/toasts.js";
import { Line } from "../wire/line.js";
import { heldOf, hold, thisBrowser } from "../wire/memory.js";
import { Refusal, refusalOf } from "../wire/refusal.js";

const MOST_REMEMBERED = 20;
const LOST = "Your hunt is over: you were away for too long, or your seat was given up.";

// The browser keeps each seat's secret, so that a tab that was closed loses no hunt.
const rememberedSeats = () => thisBrowser.get("hunt seats") ?? [];

// A server that has been started again gives the old names to strangers' matches.
const isSeatIn = (hello, match) => (seat) =>
  seat.instance === hello?.instance && seat.match === match;

/** What resumes this browser's seat in the match, on the server that sent this `hello`. */
export const secretOf = (hello, match) => rememberedSeats().find(isSeatIn(hello, match))?.resume;

function remember(hello, match, resume) {
  const others = rememberedSeats().filter((seat) => !isSeatIn(hello, match)(seat));
  const own = resume ? [{ instance: hello.instance, match, resume }] : [];
  thisBrowser.set("hunt seats", [...others, ...own].slice(-MOST_REMEMBERED));
}

/** Has this tab take the seat as soon as it shows the match. */
export const reserveSeat = (match, name) => hold(match, { seat: { name } });

export class Seat {
  taken = false;
  #line = new Line();
  #match;
  #onChange;

  /** A new tab, a reload or a lost connection gets the seat back, if the server is still keeping it. */
  constructor(signal, match, onChange) {
    this.#match = match;
    this.#onChange = onChange;
    const prepare = async (socket) => {
      const resume = secretOf(this.#line.hello, match);
      const claim = resume ? { resume } : heldOf(match).seat;
      if (claim && !(await this.#claim(socket, claim))) complain(LOST);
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

  /** Of this browser's tabs, the one that is played in takes the seat from the others. */
  async ask(op, fields) {
    try {
      return await this.#line.ask(op, fields);
    } catch (error) {
      if (!["not_seated", "removed"].includes(error.code)) throw error;
      const resume = secretOf(this.#line.hello, this.#match);
      if (!(await this.#claim(this.#line, resume && { resume }))) {
        throw new Refusal(error.code, LOST);
      }
      return this.#line.ask(op, fields);
    }
  }

  async leave() {
    await this.ask("leave");
    this.#keep(undefined);
  }

  async #join(line, claim) {
    const { resume } = await line.ask("join", { match: this.#match, keep_seat: true, ...claim });
    this.#keep(resume);
  }

  /** Returns whether it got the seat. If not, the seat is forgotten. */
  async #claim(line, claim) {
    try {
      if (claim) await this.#join(line, claim);
      else this.#keep(undefined);
    } catch (error) {
      if (refusalOf(error).code === "offline") throw error;
      this.#keep(undefined);
    }
    return this.taken;
  }

  #keep(resume) {
    hold(this.#match, { seat: undefined });
    remember(this.#line.hello, this.#match, resume);
    this.taken = resume !== undefined;
    this.#onChange();
  }
}
