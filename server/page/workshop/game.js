// One game of a bot: the page holds its seats, and carries each tick between them and the worker.

import { fileOf } from "../parts/files.js";
import { readRecording } from "../replay/recording.js";
import { Refusal, refusalOf } from "../wire/refusal.js";
import { Play } from "./play.js";
import { ACTIONS, Seat } from "./seat.js";

export class Game extends Play {
  /** @type {number[]} */
  players = [];
  /** @type {number | null} */
  msLeft = null;
  /**
   * The first miner whose function ended inside the maze, with the reply to its last action.
   * @type {{player: number, tick: number, reply: any} | null}
   */
  quitter = null;
  team = "";
  mostScore = 0;
  /** @type {any} */
  result;
  /** @type {any} */
  recording;
  /** @type {any} */
  explanation;

  /** Takes a recording of a game that was played elsewhere, in which the bot had this team. */
  adopt(recording, team) {
    const own = recording.header.view.miners.filter((miner) => miner.team === team);
    this.players = own.map(({ player }) => player);
    this.result = recording.records.at(-1).patch.result;
    Object.assign(this, { recording, team, hasBegun: true });
  }

  /** Its own miners, as the result has them. */
  get miners() {
    return this.result?.miners.filter(({ team }) => team === this.team) ?? [];
  }

  /** What a part measures. */
  get figures() {
    const out = this.miners.filter(({ state }) => state === "out");
    const diamondsOf = (miners) => miners.reduce((sum, { diamonds }) => sum + diamonds, 0);
    return { mined: diamondsOf(this.miners), carried_out: diamondsOf(out), out: out.length };
  }

  /** What a comparison counts. As in the arena, a game in which the bot hung counts for nothing. */
  get scores() {
    return [this.isForfeit ? 0 : this.figures.carried_out];
  }

  /** Plays a match of its own, about which it can `ask(op)`. */
  async playOut(call, ask, signal, isBrief) {
    this.mostScore = call.most_score;
    await this.play(call, signal);
    this.result = (await ask("result")).result;
    if (isBrief) return;
    const file = fileOf((await ask("recording")).recording, "practice.mine");
    this.recording = await readRecording(file);
    this.explanation = await ask("explain");
  }

  /** `call` has the `match`, `key`, `team` and `miners`. The bot has been loaded. */
  async play({ match, key, team, miners }, signal) {
    const seats = [];
    this.team = team;
    try {
      while (seats.length < miners) {
        seats.push(new Seat({ match, key }, signal));
        await seats.at(-1).take();
      }
      await this.steer(seats, signal);
    } finally {
      for (const seat of seats) seat.socket.close();
    }
  }

  /** Has the bot play in these seats, for as long as it will. */
  async steer(seats, signal) {
    await this.#playTicks(seats, signal).catch((error) => {
      this.fault = refusalOf(error);
    });
    // Or the others would wait for them.
    await Promise.allSettled(seats.map((seat) => seat.socket.ask("leave")));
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
      // What the server cannot understand takes no tick.
      if (heard.every(({ error }) => error === "bad_request")) this.lines.pop();
      this.msLeft = Object.values(replies)[0].ms_left ?? this.msLeft;
      const orders = await this.step(replies, ACTIONS, signal);
      for (const [seat, request] of asking) {
        if (!orders[seat.player]) await this.#leave(seat, request, replies[seat.player]);
      }
      const going = asking.map(([seat]) => seat).filter(({ player }) => orders[player]);
      this.lines.push(Object.fromEntries(going.map(({ player }) => [player, orders[player].line])));
      // A bot that ignores the end of its round would go on for ever.
      const canAct = ({ player }) =>
        "x" in replies[player] || replies[player].error === "bad_request";
      asking = going.filter(canAct).map((seat) => [seat, orders[seat.player].request]);
    }
  }

  async #leave(seat, lastRequest, reply) {
    const isInside = reply.ms_left > 0 && !(lastRequest.op === "exit" && reply.ok);
    if (isInside) this.quitter ??= { player: seat.player, tick: this.lines.length, reply };
    await seat.exchange({ op: "leave" });
  }
}
