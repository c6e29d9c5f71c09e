// The page's end of the worker. A bot's code can send anything from there, so nothing is trusted.

import { Refusal } from "../wire/refusal.js";
import { server } from "../wire/server.js";

// The worker is ended if it cannot end a loop itself. A heat allows ten seconds for an action.
const PATIENCE_MS = 8000;
const STUCK = "It went on for seconds without an action. Is it in an endless loop?";
const NO_JSPI =
  "In this browser a Python bot must be a Strategy. JavaScript works too. A function of a Miner needs Chrome 137, Firefox 153 or Safari 27.";

/** Something that a bot did wrong. `line` is 0 if it is not known. */
export class Fault extends Refusal {
  constructor({ text, line, isStuck }) {
    super("fault", isStuck ? STUCK : String(text));
    this.isCrash = !isStuck;
    this.line = Number.isInteger(line) ? line : 0;
  }
}

/** The name that plays: the last class that is a Strategy, or else `dig`. */
export const entryOf = ({ source }) =>
  [...source.matchAll(/^class\s+(\w+)\s*\(.*\bStrategy\b/gm)].at(-1)?.[1] ?? "dig";

/** Why this browser cannot run the bot, if it cannot. */
export function lackFor(bot) {
  if (!window.Worker) return "This browser cannot run a bot. You can still edit and download it.";
  if (bot.language !== "python") return null;
  if (!window.WebAssembly) return "This browser cannot run Python. JavaScript works here.";
  return entryOf(bot) === "dig" && !WebAssembly.Suspending ? NO_JSPI : null;
}

export class Runner {
  onPrint = () => {};
  #worker = null;
  #warming = null;
  #settle = null;

  get isWarm() {
    return this.#warming?.language !== "python" || !this.#settle;
  }

  /** Starts the worker, unless it has been. Python takes some seconds. */
  warm({ language }) {
    if (this.#warming?.language !== language) {
      this.end();
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#hear(data ?? {});
      this.#worker.onerror = (event) => {
        event.preventDefault();
        this.#hear({
          fault: { text: event.message ?? "The worker could not be started.", isFatal: true },
        });
      };
      const files = new URL(server.hello.workshop, location).href;
      this.#warming = { language, done: this.#order("warm", { language, files }) };
    }
    return this.#warming.done;
  }

  async load(bot) {
    const lack = lackFor(bot);
    if (lack) throw new Refusal("lacking", lack);
    await this.warm(bot);
    await this.#order("load", { ...bot, entry: entryOf(bot) }, PATIENCE_MS);
  }

  step(replies) {
    return this.#order("step", replies, PATIENCE_MS);
  }

  /** Whatever it is at. The next bot gets a new worker. */
  end(fault = new Refusal("stopped", "It was stopped.")) {
    this.#worker?.terminate();
    this.#worker = this.#warming = null;
    this.#settle?.(fault);
  }

  /** A bot that goes on answering keeps its worker, which would take seconds to start again. */
  stop() {
    const settle = this.#settle;
    setTimeout(() => settle && settle === this.#settle && this.end(), 300);
  }

  #hear({ printed, done, fault }) {
    if (printed !== undefined) this.onPrint(String(printed));
    else if (fault?.isFatal) this.end(new Fault(fault));
    else this.#settle?.(fault && new Fault(fault), done);
  }

  #order(order, given, patience) {
    return new Promise((resolve, reject) => {
      if (!this.#worker) throw new Refusal("stopped", "It was stopped.");
      const timer = patience && setTimeout(() => this.end(new Fault({ isStuck: true })), patience);
      this.#settle = (fault, done) => {
        clearTimeout(timer);
        this.#settle = null;
        if (fault) reject(fault);
        else resolve(done);
      };
      this.#worker.postMessage([order, given]);
    });
  }
}
