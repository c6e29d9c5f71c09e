// A miner that works already. Press Run, and then make it better.
//
// It wanders to whichever cell beside it has been tried least. It keeps no map: that is yours to add.

const FACINGS = ["north", "east", "south", "west"];
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const TURNS = [[], ["right"], ["right", "right"], ["left"]];

// Each action takes a step, so each needs an await.
export async function dig(miner) {
  const tried = {};
  let patience = 2 * miner.width * miner.height;
  while (true) {
    patience -= 1;
    const done = patience < 0 || miner.hammer === 0 || miner.chisel === 0 || miner.diamonds >= 5;
    if (miner.inStore) {
      for (const tool of ["hammer", "chisel"]) {
        await (done ? miner.giveBack(tool) : miner.pickup(tool));
      }
    }

    // The four cells round it. Straight on comes first, so it wins a tie.
    const [x, y] = miner.position;
    const ways = [0, 1, 2, 3].map((turns) => STEPS[(FACINGS.indexOf(miner.facing) + turns) % 4]);
    const tries = ways.map(([dx, dy]) => tried[[x + dx, y + dy]] ?? 0);
    for (const to of TURNS[tries.indexOf(Math.min(...tries))]) await miner.turn(to);

    // A refused move tells what is in the way, so there is no need to look first.
    const cell = miner.positionAhead;
    tried[cell] = (tried[cell] ?? 0) + 1;
    if (await miner.move()) {
      miner.draw({ cells: [[...cell, "blue", tried[cell]]] });
    } else if (miner.ahead === "rock") {
      tried[cell] = 1_000_000;
    } else if (miner.ahead === "diamond" && (await miner.pickup("diamond"))) {
      console.log("Mined a diamond at", cell);
    } else if (miner.ahead === "exit" && done && (await miner.exit())) {
      return;
    }
  }
}
