// The page's end of the worker. A bot's code can send anything from there, so nothing is trusted.

import { Refusal } from "../wire/refusal.js";
import { retrying } from "../wire/retrying.js";
import { server } from "../wire/server.js";
import { askAside } from "../wire/socket.js";
import { entryOf, isStrategy } from "./entry.js";
import { guarded } from "./guarding.js";

// The worker is ended if it cannot end a loop itself. A heat allows ten seconds for an action.
const PATIENCE_MS = 8000;
const STUCK = "It went on for seconds without an action. Is it in an endless loop?";
const BAD_SYNTAX = /^(Syntax|Indentation|Tab)Error/;
const NO_JSPI =
  "In this browser a Python bot must be a Strategy. JavaScript works too. A function such as dig or hunt needs Chrome 137, Firefox 153 or Safari 27.";

/** Something that a bot did wrong. `line` is 0 if it is not known. */
export class Fault extends Refusal {
  constructor({ text = "", line = 0, isStuck = false }) {
    super("fault", isStuck ? STUCK : String(text));
    this.isCrash = !isStuck;
    this.line = Number.isInteger(line) ? line : 0;
  }
}

/** What went wrong, after its line if that is known. */
export const faultWords = ({ line = 0, message }) => (line ? `Line ${line}: ${message}` : message);

/** Why this browser cannot run the bot, if it cannot. */
export function lackFor(bot) {
  if (!window.Worker) return "This browser cannot run a bot. You can still edit and download it.";
  if (bot.language !== "python") return null;
  if (!window.WebAssembly) return "This browser cannot run Python. JavaScript works here.";
  return !isStrategy(bot) && !WebAssembly.Suspending ? NO_JSPI : null;
}

export class Runner {
  /** @type {(text: string) => void} */
  onPrint = () => {};
  #libraries;
  // The sources in which the marker's Python has found no mistake.
  #compiled = new Set();
  #worker = null;
  #warming = null;
  #settle = null;

  constructor(libraries) {
    this.#libraries = libraries;
  }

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

  /** Throws a Fault for a mistake in the bot, even one that only the marker's Python minds. */
  async load(bot, signal) {
    const lack = lackFor(bot);
    if (lack) throw new Refusal("lacking", lack);
    const [markers] = await Promise.all([this.#markersFault(bot, signal), this.warm(bot)]);
    const source = bot.language === "python" ? bot.source : guarded(bot.source, this.#libraries);
    await this.#order("load", { ...bot, source, entry: entryOf(bot) }, PATIENCE_MS).catch(
      (fault) => {
        // What no Python allows is better explained by the newer one.
        throw markers && fault instanceof Fault && !BAD_SYNTAX.test(fault.message)
          ? markers
          : fault;
      },
    );
    if (markers) throw markers;
  }

  async #markersFault({ language, source }, signal) {
    if (language !== "python" || this.#compiled.has(source)) return null;
    const asking = () => askAside("compile", { source: source.toWellFormed() }, signal);
    const { python, mistake } = await retrying(asking, signal);
    if (!mistake) {
      this.#compiled.add(source);
      return null;
    }
    const why = `Bots are marked with Python ${python}, which does not allow this.`;
    return new Fault({ line: mistake.line, text: `${mistake.text}. ${why}` });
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
