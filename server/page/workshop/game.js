// One game of a bot: the page holds its seats, and carries each tick between them and the worker.

import { Refusal, refusalOf } from "../wire/refusal.js";
import { retrying } from "../wire/retrying.js";
import { QUICK_PULSE_MS, Socket } from "../wire/socket.js";
import { Fault } from "./runner.js";

const ACTIONS = ["look", "turn", "move", "pickup", "return", "exit", "wait"];
const MOST_PRINTS = 20_000;

/** It outlasts a connection: no action is lost, and none is repeated. */
class Seat {
  #claim;
  #signal;
  #secret = null;
  #actions = 0;

  constructor(match, key, signal) {
    this.#claim = { match, key };
    this.#signal = signal;
  }

  take() {
    return retrying(() => this.#connect(), this.#signal);
  }

  /** The reply, ok or not. */
  async exchange(request) {
    const reply = await retrying(async () => {
      const ticket = this.socket.isClosed ? await this.#connect() : null;
      return ticket?.actions > this.#actions ? ticket.last : this.socket.exchange(request);
    }, this.#signal);
    this.#actions += ACTIONS.includes(request.op) && "x" in reply;
    return reply;
  }

  async #connect() {
    this.socket = new Socket(null, QUICK_PULSE_MS);
    try {
      await this.socket.greet();
      const ticket = (await this.#resume()) ?? (await this.socket.ask("join", this.#claim));
      this.player = ticket.player;
      this.#secret = ticket.resume;
      return ticket;
    } catch (error) {
      this.socket.close();
      throw error;
    }
  }

  /** The ticket, or null if there is no seat to resume: a match that is waiting frees it at once. */
  async #resume() {
    if (!this.#secret) return null;
    const { match } = this.#claim;
    const ticket = await this.socket.exchange({ op: "join", match, resume: this.#secret });
    return ticket.ok ? ticket : null;
  }
}

export class Game {
  /** For each tick, the line that made each player's action. */
  lines = [];
  /** {tick, text}, in order. */
  prints = [];
  players = [];
  /** What ended the bot's part early, if anything did. */
  fault = null;
  msLeft = null;

  constructor(runner, bot) {
    [this.runner, this.bot] = [runner, bot];
    runner.onPrint = (text) => {
      if (this.prints.push({ tick: this.lines.length, text }) > MOST_PRINTS)
        this.prints.splice(0, MOST_PRINTS / 2);
    };
  }

  /** `call` has the `match`, `key` and `miners`. The bot has been loaded. */
  async play({ match, key, miners }, signal) {
    const seats = [];
    try {
      while (seats.length < miners) {
        seats.push(new Seat(match, key, signal));
        await seats.at(-1).take();
      }
      await this.#playTicks(seats, signal).catch((error) => {
        this.fault = refusalOf(error);
      });
      // Or the others would wait for them.
      await Promise.allSettled(seats.map((seat) => seat.socket.ask("leave")));
    } finally {
      for (const seat of seats) seat.socket.close();
    }
  }

  async #playTicks(seats, signal) {
    let asking = seats.map((seat) => [seat, { op: "ready" }]);
    while (asking.length) {
      const heard = await Promise.all(asking.map(([seat, request]) => seat.exchange(request)));
      // Only now are the seats sure, since one that drops before the start is taken anew.
      this.players = seats.map((seat) => seat.player);
      const replies = Object.fromEntries(asking.map(([{ player }], at) => [player, heard[at]]));
      const refused = Object.values(replies).find((reply) => !reply.ok);
      if (refused && !this.lines.length) throw new Refusal(refused.error, refused.message);
      if (signal.aborted) throw new Refusal("stopped", "It was stopped.");
      this.msLeft = Object.values(replies)[0].ms_left ?? this.msLeft;
      const orders = (await this.runner.step(replies)) ?? {};
      const going = asking.map(([seat]) => seat).filter(({ player }) => orders[player]);
      for (const [seat] of asking) if (!going.includes(seat)) await seat.exchange({ op: "leave" });
      asking = going.map((seat) => [seat, orders[seat.player].request]);
      if (!asking.every(([, request]) => ACTIONS.includes(request?.op)))
        throw new Fault({ text: "That is no action." });
      this.lines.push(Object.fromEntries(going.map(({ player }) => [player, orders[player].line])));
      // A bot that ignores the end of its round would go on for ever.
      asking = asking.filter(
        ([{ player }]) => "x" in replies[player] || replies[player].error === "bad_request",
      );
    }
  }
}
