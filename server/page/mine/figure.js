// Where a miner is drawn: somewhere on the way from where it was to where it is.

import { FACINGS } from "../wire/view.js";

// Farther than this is a new round or a jump in a replay. Gliding would go through rock.
const LONGEST_GLIDE = 2.5;
const ALONE = { dx: 0, dy: 0, size: 1 };
const HUDDLED_SIZE = 0.72;
const MOST_IN_A_RING = 7;
const GOLDEN_ANGLE = 2.39996;

/**
 * Under fair play, rivals may stand on one cell. They are drawn smaller and side by side: in a ring,
 * or a spiral if there are many. Gives each such miner's {dx, dy, size}, in miners' widths.
 */
export function huddles({ miners, store, width }) {
  const outside = miners.filter(
    ({ x, y, state }) => state === "in" && (x !== store.x || y !== store.y),
  );
  const spots = new Map();
  for (const rivals of Map.groupBy(outside, ({ x, y }) => y * width + x).values()) {
    const count = rivals.length;
    if (count === 1) continue;
    for (const [index, { player }] of rivals.entries()) {
      const [distance, angle] =
        count <= MOST_IN_A_RING
          ? [0.5 / Math.sin(Math.PI / count), Math.PI * (1.25 + (2 * index) / count)]
          : [0.62 * Math.sqrt(index + 0.5), index * GOLDEN_ANGLE];
      const [dx, dy] = [Math.cos, Math.sin].map((part) => part(angle) * distance * HUDDLED_SIZE);
      spots.set(player, { dx, dy, size: HUDDLED_SIZE });
    }
  }
  return spots;
}

export class Figure {
  #from;
  #to;
  #began = 0;
  #lasts = 0;

  constructor(miner, spot = ALONE) {
    this.miner = miner;
    this.#to = this.#from = {
      x: miner.x,
      y: miner.y,
      turns: FACINGS.indexOf(miner.facing),
      ...spot,
    };
    this.advance(0);
  }

  /** Sets off for the miner's new place, to be there in `ms`. */
  follow(miner, now, ms, spot = ALONE) {
    const [was, to] = [this.miner, this.#to];
    this.miner = miner;
    const moved = miner.x !== was.x || miner.y !== was.y || miner.facing !== was.facing;
    if (!moved && spot.dx === to.dx && spot.dy === to.dy) return;
    this.advance(now);
    const { x, y, turns, dx, dy, size } = this;
    const turn = FACINGS.indexOf(miner.facing) - turns;
    const shortestTurn = turn - 4 * Math.round(turn / 4);
    this.#from = { x, y, turns, dx, dy, size };
    this.#to = { x: miner.x, y: miner.y, turns: turns + shortestTurn, ...spot };
    this.#began = now;
    this.#lasts = Math.abs(miner.x - x) + Math.abs(miner.y - y) > LONGEST_GLIDE ? 0 : ms;
  }

  /** Sets `x`, `y`, `turns` and its spot for this moment. Returns whether it is still on its way. */
  advance(now) {
    const part = this.#lasts ? Math.min((now - this.#began) / this.#lasts, 1) : 1;
    const [from, to] = [this.#from, this.#to];
    for (const name in to) this[name] = from[name] + (to[name] - from[name]) * part;
    return part < 1;
  }
}
