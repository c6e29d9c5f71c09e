// The library for a bot in JavaScript. The workshop plays with it, and so does a downloaded folder.
// The workshop's help has the examples from here, and its words from the Python library.

const AHEAD = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
const ENDINGS = ["stopped", "removed", "out", "over", "not_seated", "no_match"];
const NO_AWAIT = "An action needs an await.";
// So many cells and points fit in one request. The other cells go with the next.
const [MOST_CELLS, MOST_POINTS] = [50, 200];
const REQUESTS = {
  WAIT: { op: "wait" },
  LOOK: { op: "look" },
  LEFT: { op: "turn", to: "left" },
  RIGHT: { op: "turn", to: "right" },
  MOVE: { op: "move" },
  MINE: { op: "pickup", item: "diamond" },
  TAKE_HAMMER: { op: "pickup", item: "hammer" },
  TAKE_CHISEL: { op: "pickup", item: "chisel" },
  RETURN_HAMMER: { op: "return", item: "hammer" },
  RETURN_CHISEL: { op: "return", item: "chisel" },
  EXIT: { op: "exit" },
};

/** This miner can do no more in this round. */
export class RoundOver extends Error {}

/** What a miner has said and drawn, until its actions take it along. */
class Notes {
  #width;
  #height;
  #extras = {};
  #cells = new Map();

  constructor({ width, height }) {
    this.#width = width;
    this.#height = height;
  }

  say(words) {
    this.#extras.say = [...String(words).replace(/\p{C}/gu, "?")].slice(0, 40).join("");
  }

  draw({ cells = [], path, clear }) {
    const isInside = ([x, y]) => !(x < 0 || y < 0 || x >= this.#width || y >= this.#height);
    if (clear) {
      this.#cells = new Map();
      this.#extras.draw = { clear: true };
    }
    if (path) this.#addToDraw({ path: path.filter(isInside).slice(0, MOST_POINTS) });
    for (const [x, y, colour, text] of cells.filter(isInside)) {
      this.#cells.set(`${x} ${y}`, [x, y, colour, text == null ? null : String(text).slice(0, 8)]);
    }
  }

  /** Returns the request with as much as fits. */
  addedTo(request) {
    const going = [...this.#cells].slice(0, MOST_CELLS);
    for (const [place] of going) this.#cells.delete(place);
    if (going.length) this.#addToDraw({ cells: going.map(([, cell]) => cell) });
    const whole = { ...request, ...this.#extras };
    this.#extras = {};
    return whole;
  }

  #addToDraw(more) {
    this.#extras.draw = { ...this.#extras.draw, ...more };
  }
}

/**
 * @example
 * export async function dig(miner) {
 *   await miner.move();
 * }
 */
export class Miner {
  /** @example const [x, y] = miner.position; */
  position;
  /** @example while (miner.facing !== "east") await miner.turn("right"); */
  facing;
  /** @example console.log("I am facing", miner.positionAhead); */
  positionAhead;
  /**
   * @example
   * const moved = await miner.move();
   * if (!moved && miner.ahead === "rock") await miner.turn("left");
   */
  ahead;
  /** @example if (!(await miner.pickup("diamond"))) console.log(miner.error); */
  error;
  /** @example if (miner.msLeft < 30_000) console.log("Time to go home"); */
  msLeft;
  /** @example console.log("I have", miner.diamonds); */
  diamonds;
  /** @example if (miner.hammer === 0) console.log("My hammer is broken"); */
  hammer;
  /** @example if (miner.chisel === null) console.log("I have no chisel"); */
  chisel;
  /** @example if (miner.inStore) await miner.pickup("hammer"); */
  inStore;
  /** @example if (miner.stock !== null) console.log(miner.stock.hammers); */
  stock;
  /** @example console.log(miner.width * miner.height); */
  width;
  /** @example const bottomRow = miner.height - 1; */
  height;
  /** @example const [storeX, storeY] = miner.store; */
  store;
  /**
   * @example
   * await miner.exit();
   * if (!miner.isOut) console.log("I am still inside");
   */
  isOut = false;
  /** @example const stepMs = miner.percept.step_delay_ms; */
  percept;
  #exchange;
  #notes;

  constructor(exchange, briefing) {
    this.#exchange = exchange;
    this.#notes = new Notes(briefing);
    this.width = briefing.width;
    this.height = briefing.height;
    this.store = briefing.store;
    this.#hear(briefing);
  }

  /** @example if ((await miner.look()) === "diamond") await miner.pickup("diamond"); */
  look = () => this.#act({ op: "look" }).then(({ ahead }) => ahead);
  /** @example await miner.turn("left"); */
  turn = (to) => this.#act({ op: "turn", to }).then(() => {});
  /** @example if ((await miner.look()) === "miner") await miner.wait(); */
  wait = () => this.#act({ op: "wait" }).then(() => {});
  /** @example if (!(await miner.move())) console.log("I bumped into", miner.ahead); */
  move = () => this.#act({ op: "move" }).then(({ ok }) => ok);
  /**
   * @example
   * await miner.pickup("hammer");
   * await miner.pickup("chisel");
   */
  pickup = (item) => this.#act({ op: "pickup", item }).then(({ ok }) => ok);
  /**
   * @example
   * await miner.giveBack("hammer");
   * await miner.giveBack("chisel");
   */
  giveBack = (item) => this.#act({ op: "return", item }).then(({ ok }) => ok);
  /** @example if ((await miner.look()) === "exit") await miner.exit(); */
  exit = () => this.#act({ op: "exit" }).then(() => this.isOut);

  /** @example miner.say("Off to the store"); */
  say(words) {
    this.#notes.say(words);
  }

  /**
   * @example
   * const [x, y] = miner.position;
   * miner.draw({ cells: [[x, y, "blue"]] });
   */
  draw({ cells, path, clear }) {
    this.#notes.draw({ cells, path, clear });
  }

  // Not async, so that a loop which lacks its await is ended by the error.
  #act(request) {
    // Made before the wait, so that its stack has the bot's line.
    const error = new Error();
    return this.#exchange(this.#notes.addedTo(request), error).then((reply) => {
      if (ENDINGS.includes(reply.error)) throw new RoundOver(reply.message);
      if (!("x" in reply)) throw Object.assign(error, { message: reply.message });
      this.isOut = request.op === "exit" && reply.ok;
      return this.#hear(reply);
    });
  }

  #hear(percept) {
    const { x, y, facing, hammer, chisel, diamonds, ahead = null, error = null } = percept;
    Object.assign(this, { percept, facing, hammer, chisel, diamonds, ahead, error });
    this.msLeft = percept.ms_left;
    this.stock = percept.stock ?? null;
    this.position = [x, y];
    this.positionAhead = [x + AHEAD[facing][0], y + AHEAD[facing][1]];
    this.inStore = this.stock !== null;
    return percept;
  }
}

/**
 * @example
 * export async function hunt(hunter) {
 *   while (hunter.outcome === null) await hunter.toss(1);
 * }
 */
export class Hunter {
  /** @example console.log("I am in", hunter.cave.number); */
  cave;
  /** @example if (hunter.tunnels[1] === null) await hunter.move(1); */
  tunnels;
  /** @example if (hunter.warnings.includes("stench")) await hunter.toss(1); */
  warnings;
  /** @example while (hunter.outcome === null) await hunter.toss(1); */
  outcome;
  /** @example console.log(hunter.percept.messages); */
  percept;
  #exchange;

  constructor(exchange, percept) {
    this.#exchange = exchange;
    this.#hear(percept);
  }

  /** @example await hunter.move(2); */
  move = (tunnel) => this.#act({ op: "move", tunnel });
  /** @example await hunter.toss(3); */
  toss = (tunnel) => this.#act({ op: "toss", tunnel });

  #act({ op, tunnel }) {
    const error = new Error();
    // The keys of `tunnels` come out of a loop as text.
    const number = /^\d+$/.test(tunnel) ? Number(tunnel) : tunnel;
    return this.#exchange({ op, tunnel: number }, error).then((reply) => {
      if (!reply.ok) throw Object.assign(error, { message: reply.message });
      return this.#hear(reply);
    });
  }

  #hear(percept) {
    const { cave, warnings, outcome } = percept;
    const tunnels = Object.fromEntries(percept.tunnels.map(({ number }, at) => [at + 1, number]));
    Object.assign(this, { percept, cave, tunnels, warnings, outcome });
    return percept;
  }
}

/**
 * @example
 * import { Action, Strategy } from "./library.js";
 *
 * export class Team extends Strategy {
 *   decide(player) {
 *     return Action.MOVE;
 *   }
 * }
 */
export class Strategy {
  /**
   * @example
   * say(player) {
   *   return this.percepts[player].facing;
   * }
   */
  percepts;

  /**
   * @example
   * constructor(briefings) {
   *   super(briefings);
   *   this.rock = new Set();
   * }
   */
  constructor(briefings) {
    this.percepts = { ...briefings };
  }

  /**
   * @example
   * decide(player) {
   *   return this.percepts[player].ok ? Action.MOVE : Action.LEFT;
   * }
   */
  decide(player) {
    throw new Error(`It needs a method decide(player), to steer player ${player}.`);
  }

  /**
   * @example
   * hear(player, action, percept) {
   *   super.hear(player, action, percept);
   *   if (percept.ahead === "exit") console.log(player, "found the exit");
   * }
   */
  hear(player, _action, percept) {
    this.percepts[player] = percept;
  }

  /**
   * @example
   * part(player) {
   *   super.part(player);
   *   console.log(player, "has gone");
   * }
   */
  part(player) {
    delete this.percepts[player];
  }

  /**
   * @example
   * say(player) {
   *   return `I am number ${player}`;
   * }
   */
  say(_player) {
    return null;
  }

  /**
   * @example
   * draw(player) {
   *   const me = this.percepts[player];
   *   return { cells: [[me.x, me.y, "blue"]] };
   * }
   */
  draw(_player) {
    return null;
  }
}

// While a Strategy decides: for each action, an error whose stack tells where it was last named.
let mentions = null;

/** A Strategy's actions, such as Action.MOVE. Each is its own name. */
export const Action = {};
for (const name of Object.keys(REQUESTS)) {
  const get = () => {
    mentions?.set(name, new Error());
    return name;
  };
  Object.defineProperty(Action, name, { get, enumerable: true });
}

/**
 * Returns what plays a bot's module. Its `step` takes the replies by player, and gives the
 * {request, line} of each that goes on. `lineOf(error)` finds the bot's line in a stack.
 */
export function teamOf(bot, game, lineOf = () => 0) {
  if (game === "wumpus") return new Team(hunterOf(bot, lineOf));
  const strategies = Object.values(bot).filter((one) => one?.prototype instanceof Strategy);
  const isBase = (one) => strategies.some((other) => other.prototype instanceof one);
  const playing = strategies.findLast((one) => !isBase(one));
  return playing ? new StrategyTeam(playing, lineOf) : new Team(minerOf(bot, lineOf));
}

function minerOf({ dig }, lineOf) {
  if (typeof dig !== "function") throw new Error("It needs: export async function dig(miner)");
  return async (briefing, exchange) => {
    try {
      await dig(new Miner((request, error) => exchange(request, lineOf(error)), briefing));
    } catch (error) {
      if (!(error instanceof RoundOver)) throw error;
    }
  };
}

function hunterOf({ hunt }, lineOf) {
  if (typeof hunt !== "function") throw new Error("It needs: export async function hunt(hunter)");
  return async (percept, exchange) => {
    const hunter = new Hunter((request, error) => exchange(request, lineOf(error)), percept);
    await hunt(hunter);
    if (!hunter.outcome) throw new Error("The bot returned before its hunt had an outcome.");
  };
}

/** Plays a Strategy a tick at a time. */
class StrategyTeam {
  #kind;
  #lineOf;
  #strategy = null;
  #notes = new Map();
  #sent = new Map();

  constructor(kind, lineOf) {
    this.#kind = kind;
    this.#lineOf = lineOf;
  }

  step(replies) {
    this.#strategy ??= new this.#kind(replies);
    const players = Object.keys(replies).map(Number);
    const going = players.filter((player) => this.#hear(player, replies[player]));
    return Object.fromEntries(going.map((player) => [player, this.#ask(player)]));
  }

  /** Returns whether the miner is still in the maze. */
  #hear(player, reply) {
    const action = this.#sent.get(player);
    if (!action) {
      this.#notes.set(player, new Notes(reply));
      return true;
    }
    if (reply.error === "bad_request") throw new Error(reply.message);
    if ("x" in reply) this.#strategy.hear(player, action, reply);
    const isInside = "x" in reply && !(action === "EXIT" && reply.ok);
    if (!isInside) this.#strategy.part(player);
    return isInside;
  }

  #ask(player) {
    const strategy = this.#strategy;
    const notes = this.#notes.get(player);
    mentions = new Map();
    const action = strategy.decide(player);
    const line = this.#lineOf(mentions.get(action));
    mentions = null;
    if (!Object.hasOwn(REQUESTS, action)) {
      const error = new Error(`decide must return an Action, not ${action}`);
      throw Object.assign(error, { method: strategy.decide });
    }
    this.#sent.set(player, action);
    const words = strategy.say(player);
    if (words != null) notes.say(words);
    notes.draw(strategy.draw(player) ?? {});
    return { request: notes.addedTo(REQUESTS[action]), line };
  }
}

/** Runs one player after another as far as its next action, so that a team's games repeat. */
export class Team {
  #play;
  #miners = new Map();

  /** `play(briefing, exchange)` plays one miner, or one hunt. */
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
