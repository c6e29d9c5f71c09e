// When each diamond of a round was mined, and by whom.

/** The countdown alone would mislead once the owner has cut the minutes below those played. */
export const elapsedIn = (view) => view.result?.elapsed_ms ?? view.duration_ms - view.ms_left;

export const minedBy = (miners) => miners.reduce((sum, miner) => sum + miner.diamonds, 0);

export class Haul {
  /** {ms, player, count}, in order. */
  #finds = [];
  #counts = new Map();

  /** `since` is the game time from which it is known. Whoever comes late has missed the start. */
  constructor(since = 0) {
    this.since = since;
  }

  /** The miners may be whole, or a patch's entries. */
  note(ms, miners) {
    for (const { player, diamonds } of miners) {
      const count = diamonds - (this.#counts.get(player) ?? 0);
      if (!(count > 0)) continue;
      this.#counts.set(player, diamonds);
      this.#finds.push({ ms, player, count });
    }
  }

  /** [ms, total] up to `until`, for these miners together, in about `most` points at most. */
  curve(miners, until, most = 200) {
    const players = new Set(miners.map((miner) => miner.player));
    const points = [[this.since, 0]];
    const grain = (until - this.since) / most;
    for (const { ms, player, count } of this.#finds) {
      if (ms > until) break;
      if (!players.has(player)) continue;
      const last = points.at(-1);
      if (ms - last[0] <= grain) last[1] += count;
      else points.push([ms, last[1] + count]);
    }
    return points;
  }
}
