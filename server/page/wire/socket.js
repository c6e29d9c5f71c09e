// One WebSocket to the server: requests get their replies in order, and events go to a listener.

import { thisTab } from "./memory.js";
import { Refusal, refusalIn } from "./refusal.js";

export const offline = () => new Refusal("offline", "The server cannot be reached just now.");

const greeting = () => ({ protocol: 1, password: thisTab.get("password") });

export class Socket {
  /** Goes up with every message, so that a silent connection can be told from a live one. */
  heard = 0;
  #webSocket;
  #waiting = [];
  #opened;
  #markClosed;
  #isClosed = false;

  constructor(onEvent) {
    const address = new URL("ws", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.#webSocket = new WebSocket(address);
    this.closed = new Promise((resolve) => {
      this.#markClosed = resolve;
    });
    this.#opened = new Promise((resolve) => this.#webSocket.addEventListener("open", resolve));
    this.#webSocket.onclose = () => this.close();
    this.#webSocket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.heard += 1;
      if (message.event) onEvent(message);
      else this.#waiting.shift()?.resolve(message);
    };
  }

  async greet() {
    await Promise.race([this.#opened, this.closed]);
    return this.ask("hello", greeting());
  }

  async ask(op, fields) {
    const reply = await this.exchange({ op, ...fields });
    if (!reply.ok) throw refusalIn(reply);
    return reply;
  }

  /** The reply, ok or not. */
  exchange(request) {
    if (this.#isClosed || this.#webSocket.readyState !== WebSocket.OPEN) {
      return Promise.reject(offline());
    }
    this.#webSocket.send(JSON.stringify(request));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  close() {
    this.#isClosed = true;
    this.#webSocket.onmessage = null;
    // Browsers complain of closing one that is still opening.
    this.#opened.then(() => this.#webSocket.close());
    for (const { reject } of this.#waiting.splice(0)) reject(offline());
    this.#markClosed();
  }
}

/** Asks on a socket of its own. For slow and held replies, behind which others would queue. */
export async function askAside(op, fields, signal) {
  const socket = new Socket();
  signal?.addEventListener("abort", () => socket.close());
  try {
    await socket.greet();
    return await socket.ask(op, fields);
  } finally {
    socket.close();
  }
}
