// Where a miner is drawn: somewhere on the way from where it was to where it is.

import { FACINGS } from "../wire/view.js";

// Farther than this is a new round or a jump in a replay. Gliding would go through rock.
const LONGEST_GLIDE = 2.5;

export class Figure {
  #from;
  #to;
  #began = 0;
  #lasts = 0;

  constructor(miner) {
    this.miner = miner;
    this.#to = this.#from = [miner.x, miner.y, FACINGS.indexOf(miner.facing)];
    this.advance(0);
  }

  /** Sets off for the miner's new place, to be there in `ms`. */
  follow(miner, now, ms) {
    const was = this.miner;
    this.miner = miner;
    if (miner.x === was.x && miner.y === was.y && miner.facing === was.facing) return;
    this.advance(now);
    const turn = FACINGS.indexOf(miner.facing) - this.turns;
    const shortestTurn = turn - 4 * Math.round(turn / 4);
    const distance = Math.abs(miner.x - this.x) + Math.abs(miner.y - this.y);
    this.#from = [this.x, this.y, this.turns];
    this.#to = [miner.x, miner.y, this.turns + shortestTurn];
    this.#began = now;
    this.#lasts = distance > LONGEST_GLIDE ? 0 : ms;
  }

  /** Sets `x`, `y` and `turns` for this moment. Returns whether it is still on its way. */
  advance(now) {
    const part = this.#lasts ? Math.min((now - this.#began) / this.#lasts, 1) : 1;
    const [from, to] = [this.#from, this.#to];
    this.x = from[0] + (to[0] - from[0]) * part;
    this.y = from[1] + (to[1] - from[1]) * part;
    this.turns = from[2] + (to[2] - from[2]) * part;
    return part < 1;
  }
}
