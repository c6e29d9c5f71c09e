// The library for a bot in JavaScript. The workshop plays with it, and so does a downloaded folder.

const AHEAD = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
const ENDINGS = ["stopped", "removed", "out", "over", "not_seated", "no_match"];
const NO_AWAIT = "An action needs an await.";
// So many cells and points fit in one request. The other cells go with the next.
const [MOST_CELLS, MOST_POINTS] = [50, 200];

/** This miner can do no more in this round. */
export class RoundOver extends Error {}

export class Miner {
  isOut = false;
  #exchange;
  #extras = {};
  #cells = new Map();

  constructor(exchange, briefing) {
    this.#exchange = exchange;
    [this.width, this.height, this.store] = [briefing.width, briefing.height, briefing.store];
    this.#hear(briefing);
  }

  look = () => this.#act({ op: "look" }).then(({ ahead }) => ahead);
  turn = (to) => this.#act({ op: "turn", to }).then(() => {});
  wait = () => this.#act({ op: "wait" }).then(() => {});
  move = () => this.#act({ op: "move" }).then(({ ok }) => ok);
  pickup = (item) => this.#act({ op: "pickup", item }).then(({ ok }) => ok);
  giveBack = (item) => this.#act({ op: "return", item }).then(({ ok }) => ok);
  exit = () => this.#act({ op: "exit" }).then(() => this.isOut);

  say(words) {
    this.#extras.say = [...String(words).replace(/\p{C}/gu, "?")].slice(0, 40).join("");
  }

  draw({ cells = [], path, clear }) {
    const isInside = ([x, y]) => !(x < 0 || y < 0 || x >= this.width || y >= this.height);
    if (clear) [this.#cells, this.#extras.draw] = [new Map(), { clear: true }];
    if (path) this.#addToDraw({ path: path.filter(isInside).slice(0, MOST_POINTS) });
    for (const [x, y, colour, text] of cells.filter(isInside)) {
      this.#cells.set(`${x} ${y}`, [x, y, colour, text == null ? null : String(text).slice(0, 8)]);
    }
  }

  #addToDraw(more) {
    this.#extras.draw = { ...this.#extras.draw, ...more };
  }

  /** Not async, so that a loop which lacks its await is ended by the error. */
  #act(request) {
    const going = [...this.#cells].slice(0, MOST_CELLS);
    for (const [place] of going) this.#cells.delete(place);
    if (going.length) this.#addToDraw({ cells: going.map(([, cell]) => cell) });
    const whole = { ...request, ...this.#extras };
    this.#extras = {};
    // Made before the wait, so that its stack has the bot's line.
    const error = new Error();
    return this.#exchange(whole, error).then((reply) => {
      if (ENDINGS.includes(reply.error)) throw new RoundOver(reply.message);
      if (!("x" in reply)) throw Object.assign(error, { message: reply.message });
      this.isOut = request.op === "exit" && reply.ok;
      return this.#hear(reply);
    });
  }

  #hear(percept) {
    const { x, y, facing, hammer, chisel, diamonds, ahead = null, error = null } = percept;
    Object.assign(this, { percept, facing, hammer, chisel, diamonds, ahead, error });
    [this.msLeft, this.stock] = [percept.ms_left, percept.stock ?? null];
    [this.position, this.positionAhead] = [
      [x, y],
      [x + AHEAD[facing][0], y + AHEAD[facing][1]],
    ];
    this.inStore = this.stock !== null;
    return percept;
  }
}

/** For a Team, from a bot's module. `lineOf(error)` finds the bot's line in a stack. */
export function playerOf({ dig }, lineOf = () => 0) {
  if (typeof dig !== "function") throw new Error("It needs: export async function dig(miner)");
  return async (briefing, exchange) => {
    try {
      await dig(new Miner((request, error) => exchange(request, lineOf(error)), briefing));
    } catch (error) {
      if (!(error instanceof RoundOver)) throw error;
    }
  };
}

/** Runs one miner after another as far as its next action, so that a team's games repeat. */
export class Team {
  #play;
  #miners = new Map();

  /** `play(briefing, exchange)` plays one miner. */
  constructor(play) {
    this.#play = play;
  }

  /** From the replies by player, the {request, line} of each that goes on. */
  async step(replies) {
    const orders = {};
    for (const [player, reply] of Object.entries(replies)) {
      const miner = this.#miners.get(player) ?? {};
      this.#miners.set(player, miner);
      const order = await new Promise((resolve) => {
        const { hear } = miner;
        Object.assign(miner, { resolve, hear: null });
        if (hear) hear(reply);
        else this.#start(miner, reply);
      });
      if (miner.error) throw miner.error;
      if (order) orders[player] = order;
    }
    return orders;
  }

  #start(miner, briefing) {
    const exchange = (request, line) => {
      if (miner.hear) throw Object.assign(new Error(NO_AWAIT), { line: miner.line });
      return new Promise((hear) => Object.assign(miner, { hear, line }).resolve({ request, line }));
    };
    const ended = (error) => {
      miner.error ??= error;
      miner.hear = () => miner.resolve(null);
      miner.resolve(null);
    };
    this.#play(briefing, exchange).then(
      () => ended(),
      (error) => ended(error ?? new Error()),
    );
  }
}
