// A recording, ready to be wound to any record. An index counts the records that have been played.

import { Haul } from "../mine/haul.js";
import { AHEAD, patched } from "../wire/view.js";

const RECORDS_PER_STILL = 1000;

export class Reel {
  haul = new Haul();
  #records;
  // The view at every thousandth record, so that winding back need not start from the beginning.
  #stills;
  #last;

  constructor({ header, records }) {
    this.#records = records;
    this.length = records.length;
    this.start = header.view;
    this.#stills = [header.view];
    for (let end = RECORDS_PER_STILL; end <= records.length; end += RECORDS_PER_STILL) {
      this.#stills.push(this.#wind(this.#stills.at(-1), end - RECORDS_PER_STILL, end));
    }
    this.#last = { index: 0, view: header.view };
    let { duration_ms: duration, ms_left: left } = header.view;
    /** The game time once each record has been played. A tick's is later than its `t`. */
    this.times = [0];
    for (const { patch } of records) {
      [duration, left] = [patch.duration_ms ?? duration, patch.ms_left ?? left];
      this.times.push(Math.max(duration - left, this.times.at(-1)));
      this.haul.note(this.times.at(-1), patch.miners ?? []);
    }
  }

  viewAt(index) {
    const still = Math.floor(index / RECORDS_PER_STILL);
    let { index: from, view } = this.#last;
    if (from > index || from < still * RECORDS_PER_STILL) {
      [from, view] = [still * RECORDS_PER_STILL, this.#stills[still]];
    }
    this.#last = { index, view: from === index ? view : this.#wind(view, from, index) };
    return this.#last.view;
  }

  /** How many records have been played by this game time. */
  indexAt(ms) {
    return ms > 0 ? countUpTo(this.times, (time) => time <= ms) - 1 : 0;
  }

  /** One miner's steps, each with the index that it leads to and the cell, if any, that it saw. */
  stepsOf(player) {
    const found = [];
    for (const [before, { steps = [] }] of this.#records.entries()) {
      const step = steps.find((one) => one.player === player);
      if (step) found.push({ ...step, index: before + 1, cell: cellSeenIn(step) });
    }
    return found;
  }

  /** The patches are joined into one, since each patching copies the list of miners. */
  #wind(view, from, to) {
    const [joined, cells, miners] = [{}, [], []];
    for (const { patch } of this.#records.slice(from, to)) {
      Object.assign(joined, patch);
      if (patch.cells) cells.push(patch.cells);
      if (patch.miners) miners.push(patch.miners);
    }
    if (joined.cells) joined.cells = cells.flat();
    if (joined.miners) joined.miners = miners.flat();
    return patched(view, joined);
  }
}

/** How many items at the start of a list pass a test that all the later ones fail. */
export function countUpTo(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

function cellSeenIn({ request, reply }) {
  if (request.op === "move" && reply.ok) return [reply.x, reply.y];
  const [dx, dy] = AHEAD[reply.facing];
  const triedAhead = ["move", "look", "exit"].includes(request.op) || request.item === "diamond";
  return triedAhead ? [reply.x + dx, reply.y + dy] : null;
}
