// Trying again after a refusal that may pass: the link is down, or the server is busy.

import { Refusal, refusalOf } from "./refusal.js";

const PASSING = ["offline", "limit"];
const TRIES = 60;
const RETRY_MS = 250;

/** Waits, unless the signal ends it first with a `stopped` refusal. */
export function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    const stop = () => reject(new Refusal("stopped", "It was stopped."));
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    setTimeout(() => {
      signal?.removeEventListener("abort", stop);
      resolve();
    }, ms);
  });
}

/** The result of `work()`, which is tried again for some seconds. */
export async function retrying(work, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!PASSING.includes(refusalOf(error).code) || tries === TRIES) throw error;
      await pause(RETRY_MS, signal);
    }
  }
}
