// A connection that comes back by itself.

import { refusalOf } from "./refusal.js";
import { offline, Socket } from "./socket.js";

const RETRY_MS = [250, 500, 1000, 2000, 3000];

/** Its events are `online`, `offline`, `quit`, and `news`, with an event of the server's as `detail`. */
export class Line extends EventTarget {
  /** The server's last reply to `hello`. @type {any} */
  hello = null;
  #socket = null;

  get online() {
    return this.#socket !== null;
  }

  ask(op, fields) {
    return this.#socket?.ask(op, fields) ?? Promise.reject(offline());
  }

  /** Asks whoever keeps the line up to hang up for good. */
  quit() {
    this.dispatchEvent(new Event("quit"));
  }

  /** Calls `work` now, if the line is up, and each time that it comes up. */
  whenOnline(signal, work) {
    this.addEventListener("online", work, { signal });
    if (this.online) work();
  }

  /** `prepare` gets each new socket before anyone else. `unlock` is awaited for a password. */
  async keepUp({ signal, prepare, unlock }) {
    for (let failures = 0; !signal?.aborted; failures++) {
      const socket = new Socket((detail) =>
        this.dispatchEvent(new CustomEvent("news", { detail })),
      );
      const hangUp = () => socket.close();
      signal?.addEventListener("abort", hangUp);
      try {
        this.hello = await socket.greet();
        await prepare(socket);
        this.#socket = socket;
        failures = 0;
        this.dispatchEvent(new Event("online"));
        await socket.closed;
      } catch (error) {
        if (refusalOf(error).code === "bad_password" && unlock) {
          await unlock(error);
          continue;
        }
      } finally {
        this.#socket = null;
        socket.close();
        signal?.removeEventListener("abort", hangUp);
      }
      this.dispatchEvent(new Event("offline"));
      await new Promise((wake) => setTimeout(wake, RETRY_MS[failures] ?? RETRY_MS.at(-1)));
    }
  }
}
