// @ts-check
// Keeps what a screen shows current: it asks again as soon as there is news, and otherwise now and then.

import { sparingClicks } from "../parts/dom.js";
import { refusalOf } from "../wire/refusal.js";
import { pause } from "../wire/retrying.js";
import { server } from "../wire/server.js";

/** @import { Refusal } from "../wire/refusal.js" */

const RETRY_MS = 3000;
const PASSING = ["offline", "stopped", "limit"];

/**
 * @template Value
 * @typedef {object} Source
 * @property {() => Promise<Value>} read
 * @property {(value: Value) => void} show
 * @property {(value: Value, signal: AbortSignal) => Promise<unknown>} wait Until it may be stale.
 * @property {(refusal: Refusal) => void} refuse
 */

/**
 * Reads and shows until the signal ends it. Returns a function that has it read again at once.
 * @template Value
 * @param {AbortSignal} signal
 * @param {Source<Value>} source
 */
export function follow(signal, { read, show, wait, refuse }) {
  let round = new AbortController();
  const refresh = () => round.abort();

  /** @param {AbortSignal} stale */
  const showOnce = async (stale) => {
    const value = await read();
    // Any change may move the whole screen, and a button with it.
    await new Promise((resolve) => sparingClicks(document.body, resolve));
    if (stale.aborted) return;
    show(value);
    await wait(value, stale);
    // Nobody reads a hidden tab, and a lab has hundreds.
    while (document.hidden) await pause(RETRY_MS, stale);
  };
  const run = async () => {
    while (!signal.aborted) {
      round = new AbortController();
      try {
        await showOnce(round.signal);
      } catch (error) {
        const refusal = refusalOf(error);
        if (!PASSING.includes(refusal.code) && !round.signal.aborted) refuse(refusal);
        await pause(RETRY_MS, round.signal).catch(refusalOf);
      }
    }
  };

  signal.addEventListener("abort", refresh);
  server.addEventListener("online", refresh, { signal });
  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  run();
  return refresh;
}
