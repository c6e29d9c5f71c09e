// Patches, which keep a view current. This is protocol/view.py again, and a test holds them equal.

/** The view after a patch. The old one is untouched and shares what did not change. */
export function patched(view, patch) {
  const { cells, miners, gone, ...fields } = patch;
  const next = { ...view, ...fields };
  if (cells) {
    next.rows = [...next.rows];
    for (const [x, y, cell] of cells) {
      next.rows[y] = next.rows[y].slice(0, x) + cell + next.rows[y].slice(x + 1);
    }
  }
  if (gone) next.miners = next.miners.filter((miner) => !gone.includes(miner.player));
  if (miners) {
    const byPlayer = new Map(next.miners.map((miner) => [miner.player, miner]));
    for (const change of miners) {
      byPlayer.set(change.player, { ...byPlayer.get(change.player), ...change });
    }
    next.miners = [...byPlayer.values()];
  }
  return next;
}

/** The step to the cell ahead, for each facing, clockwise. */
export const AHEAD = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
export const FACINGS = Object.keys(AHEAD);
