// One game of a bot: the page holds its seats, and carries each tick between them and the worker.

import { Refusal, refusalOf } from "../wire/refusal.js";
import { Socket } from "../wire/socket.js";
import { Fault } from "./runner.js";

const ACTIONS = ["look", "turn", "move", "pickup", "return", "exit", "wait"];
const MOST_PRINTS = 20_000;
const [RESUME_TRIES, RESUME_MS] = [20, 250];

/** It outlasts a connection: no action is lost, and none is repeated. */
class Seat {
  #actions = 0;

  async take(fields) {
    this.socket = new Socket();
    await this.socket.greet();
    const ticket = await this.socket.ask("join", fields);
    [this.player, this.again] = [ticket.player, { match: fields.match, resume: ticket.resume }];
    return ticket;
  }

  /** The reply, ok or not. */
  async exchange(request) {
    for (let tries = 0; ; tries++) {
      try {
        const ticket = tries ? await this.take(this.again) : null;
        const reply =
          ticket?.actions > this.#actions ? ticket.last : await this.socket.exchange(request);
        this.#actions += ACTIONS.includes(request.op) && "x" in reply;
        return reply;
      } catch (error) {
        if (refusalOf(error).code !== "offline" || tries === RESUME_TRIES) throw error;
        await new Promise((wake) => setTimeout(wake, RESUME_MS));
      }
    }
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
        seats.push(new Seat());
        await seats.at(-1).take({ match, key });
      }
      this.players = seats.map((seat) => seat.player);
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
      const heard = asking.map(async ([seat, request]) => [
        seat.player,
        await seat.exchange(request),
      ]);
      const replies = Object.fromEntries(await Promise.all(heard));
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
