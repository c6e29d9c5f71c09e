// Patches, which keep a view current. This is protocol/view.py again, and a test holds them equal.

const MOST_DRAWN = 4096;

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
    for (const { draw, ...change } of miners) {
      byPlayer.set(change.player, { ...byPlayer.get(change.player), ...change });
    }
    const drawers = miners.filter((change) => change.draw);
    for (const [player, changes] of Map.groupBy(drawers, (change) => change.player)) {
      const miner = byPlayer.get(player);
      miner.drawing = redrawn(
        changes.map((change) => change.draw),
        miner.drawing,
      );
    }
    next.miners = [...byPlayer.values()];
  }
  return next;
}

/** When a drawing is full, the cells that were drawn longest ago go. */
function redrawn(draws, { cells, path } = { cells: [], path: [] }) {
  const placeOf = ([x, y]) => `${x} ${y}`;
  let byPlace = null;
  for (const draw of draws) {
    if (draw.clear) [byPlace, path] = [new Map(), []];
    path = draw.path ?? path;
    if (!draw.cells) continue;
    byPlace ??= new Map(cells.map((cell) => [placeOf(cell), cell]));
    for (const cell of draw.cells) {
      byPlace.delete(placeOf(cell));
      if (cell[2]) byPlace.set(placeOf(cell), cell);
    }
    for (const oldest of byPlace.keys()) {
      if (byPlace.size <= MOST_DRAWN) break;
      byPlace.delete(oldest);
    }
  }
  return { cells: byPlace ? [...byPlace.values()] : cells, path };
}

/** The step to the cell ahead, for each facing, clockwise. */
export const AHEAD = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
export const FACINGS = Object.keys(AHEAD);
