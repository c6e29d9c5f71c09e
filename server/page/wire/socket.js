// One WebSocket to the server: requests get their replies in order, and events go to a listener.

import { thisTab } from "./memory.js";
import { Refusal, refusalIn, refusalOf } from "./refusal.js";

export const offline = () => new Refusal("offline", "The server cannot be reached just now.");

const greeting = () => ({ protocol: 1, password: thisTab.get("password") });

// A large reply holds up the pulses behind it, so most sockets are given long.
const USUAL_PULSE_MS = 3000;
/** For a socket whose replies are small, and which a heat does not wait long for. */
export const QUICK_PULSE_MS = 1000;
const SILENT_PULSES = 4;

/** A phone that leaves the Wi-Fi closes nothing, so it closes itself when the server's pulses stop. */
export class Socket {
  #pulseMs;
  #silences = 0;
  #webSocket;
  #waiting = [];
  #opened;
  #markClosed;
  #isClosed = false;

  constructor(onEvent, pulseMs = USUAL_PULSE_MS) {
    this.#pulseMs = pulseMs;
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
      this.#silences = 0;
      if (!message.event) this.#waiting.shift()?.resolve(message);
      else if (message.event !== "pulse") onEvent(message);
    };
    // It counts turns and not time, since a tab that has slept has yet to read what came.
    const timer = setInterval(() => {
      this.#silences += 1;
      if (this.#silences > SILENT_PULSES) this.close();
    }, pulseMs);
    this.closed.then(() => clearInterval(timer));
  }

  get isClosed() {
    return this.#isClosed;
  }

  async greet() {
    await Promise.race([this.#opened, this.closed]);
    const hello = await this.ask("hello", greeting());
    this.ask("pulse", { ms: this.#pulseMs }).catch(refusalOf);
    return hello;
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
export async function askAside(op, fields, signal, pulseMs) {
  const socket = new Socket(null, pulseMs);
  signal?.addEventListener("abort", () => socket.close());
  try {
    await socket.greet();
    return await socket.ask(op, fields);
  } finally {
    socket.close();
  }
}
