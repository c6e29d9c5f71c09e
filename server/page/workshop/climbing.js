// Plays heat after heat on the ladder, in a worker of its own, so that its author can practise.

import { refusalOf } from "../wire/refusal.js";
import { pause, retrying } from "../wire/retrying.js";
import { askAside, QUICK_PULSE_MS } from "../wire/socket.js";
import { Game } from "./game.js";
import { faultWords, Runner } from "./runner.js";

const PASSING = ["offline", "stopped", "shutdown", "limit", "no_match"];
const RETRY_MS = 2000;
const MOST_GAMES_KEPT = 10;

export class Climb {
  isInHeat = false;
  /**
   * The latest games by their match, with what the bot did and printed.
   * @type {Map<string, Game>}
   */
  games = new Map();
  #runner;
  #stopping = new AbortController();

  constructor(libraries) {
    this.#runner = new Runner(libraries);
  }

  /**
   * Plays until it is stopped or the bot fails, and returns a sentence on how it ended.
   * `tell(text)` hears what it is doing, and `onHeat()` of each heat that has been rated.
   */
  async play(bot, { name, key }, { tell, onHeat }) {
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    const stopped = new Promise((resolve) => signal.addEventListener("abort", () => resolve("")));
    let after = "";
    while (!signal.aborted) {
      const game = new Game(this.#runner, bot);
      try {
        // A heat allows too little time to start Python in.
        if (await game.load(signal)) {
          tell(`${after}Waiting for a heat…`);
          const call = await awaitCall(key, signal);
          tell(`${after}Playing a heat…`);
          await this.#playHeat(game, call, signal);
          // A heat that was left goes on without it, and is still to be heard of.
          after = await Promise.race([standingAfter(call, name).finally(onHeat), stopped]);
        }
      } catch (error) {
        if (signal.aborted) break;
        if (!PASSING.includes(refusalOf(error).code)) return this.#ended(error.message);
        tell(error.message);
        await pause(RETRY_MS);
      }
      if (game.fault?.code === "fault") {
        return this.#ended(`${after}${bot.name} has left the ladder. ${faultWords(game.fault)}`);
      }
    }
    return this.#ended(after);
  }

  /** Stops, even in a heat. */
  stop() {
    this.#stopping.abort();
    this.#runner.stop();
  }

  #ended(words) {
    this.#runner.end();
    return words;
  }

  async #playHeat(game, call, signal) {
    this.games = new Map([...this.games, [call.match, game]].slice(-MOST_GAMES_KEPT));
    this.isInHeat = true;
    try {
      await game.play(call, signal);
    } finally {
      this.isInHeat = false;
    }
  }
}

/** Returns where the entrant stands, once this heat has been rated. */
async function standingAfter({ match, entrant }, name) {
  const { heat } = await retrying(() => askAside("heat", { match }));
  const own = heat.places.find((place) => place.entrant === entrant);
  return `${own?.name ?? name} came ${own?.place} of ${heat.places.length}, and is at ${own?.rating}. `;
}

/** A wait whose connection drops keeps its place, and misses no call. */
function awaitCall(key, signal) {
  const resume = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return retrying(() => askAside("queue", { key, resume }, signal, QUICK_PULSE_MS), signal);
}
