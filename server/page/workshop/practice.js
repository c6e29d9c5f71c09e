// Has the server open a match for one bot alone, and plays it.

import { refusalIn, refusalOf } from "../wire/refusal.js";
import { pause, retrying } from "../wire/retrying.js";
import { Socket } from "../wire/socket.js";
import { serverToken } from "../wire/tokens.js";

// How often a Run asks again while it waits: near the head of the queue, and further back.
const NEAR_PLACES = 20;
const NEAR_MS = 1000;
const FAR_MS = 3000;

/** The connection whose share a practice counts towards. It is made anew after a drop. */
export class Opener {
  #socket = null;
  #signal;

  constructor(signal) {
    this.#signal = signal;
  }

  /** On a full server it waits its turn. `onWait` gets a sentence about that, and at last "". */
  async open(terms, onWait) {
    const request = { op: "practice", ...terms, token: serverToken() };
    for (;;) {
      const reply = await this.#retrying((socket) => socket.exchange(request));
      onWait(reply.place ? reply.message : "");
      if (reply.ok) return reply;
      if (!reply.place) throw refusalIn(reply);
      await pause(reply.place <= NEAR_PLACES ? NEAR_MS : FAR_MS, this.#signal);
    }
  }

  ask(op, fields) {
    return this.#retrying((socket) => socket.ask(op, fields));
  }

  /** A match that cannot be closed now goes by itself within a minute. */
  async close(about) {
    if (about) await this.#socket.ask("close", about).catch(refusalOf);
    this.#socket?.close();
  }

  #retrying(work) {
    return retrying(async () => {
      if (!this.#socket || this.#socket.isClosed) {
        this.#socket = new Socket();
        await this.#socket.greet();
      }
      return work(this.#socket);
    }, this.#signal);
  }
}

/**
 * Plays a Game or some Hunts on these terms, which are the fields of `practice`.
 * `onOpen(call)` may watch. One that `isBrief` gets its figures, but no replay.
 * @param {{onWait: (news: string) => void, onOpen?: (call: any) => void, isBrief?: boolean}} how
 */
export async function practise(play, terms, signal, how) {
  if (!(await play.load(signal))) return;
  const opener = new Opener(signal);
  let about;
  try {
    const call = await opener.open({ game: play.bot.game, ...terms }, how.onWait);
    about = { match: call.match, token: call.token };
    how.onOpen?.(call);
    await play.playOut(call, (op) => opener.ask(op, about), signal, how.isBrief);
  } finally {
    await opener.close(about);
  }
}
