// A miner that works already. Press Run, and then make it better.
//
// It always goes to the cell beside it that it has tried least.
// It keeps no map: that is yours to add.

const FACINGS = ["north", "east", "south", "west"];
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
// It goes home once it has so many diamonds.
const ENOUGH = 5;
// Rock counts as tried so often that it is never chosen again.
const NEVER = 1_000_000;

// An action needs an await, and so does a function that has one.
export async function dig(miner) {
  const tries = {};
  // After so many moves, it stops looking for diamonds.
  let patience = 2 * miner.width * miner.height;
  while (!miner.isOut) {
    patience -= 1;
    const goingHome = patience < 0 || isDone(miner);
    if (miner.inStore) await visitStore(miner, goingHome);
    await faceLeastTried(miner, tries);
    await tryAhead(miner, tries, goingHome);
  }
}

function isDone(miner) {
  const isBroken = miner.hammer === 0 || miner.chisel === 0;
  return isBroken || miner.diamonds >= ENOUGH;
}

async function visitStore(miner, goingHome) {
  for (const tool of ["hammer", "chisel"]) {
    if (goingHome) await miner.giveBack(tool);
    else await miner.pickup(tool);
  }
}

// The cell that it would face after so many right turns.
function cellBeside(miner, turns) {
  const [x, y] = miner.position;
  const [dx, dy] = STEPS[(FACINGS.indexOf(miner.facing) + turns) % 4];
  return [x + dx, y + dy];
}

async function faceLeastTried(miner, tries) {
  const counts = [];
  for (const turns of [0, 1, 2, 3]) {
    counts.push(tries[cellBeside(miner, turns)] ?? 0);
  }
  // Straight on comes first, so it wins a tie.
  const turns = counts.indexOf(Math.min(...counts));
  if (turns === 3) {
    await miner.turn("left");
  } else {
    for (let i = 0; i < turns; i++) await miner.turn("right");
  }
}

async function tryAhead(miner, tries, goingHome) {
  const cell = miner.positionAhead;
  tries[cell] = (tries[cell] ?? 0) + 1;
  // A refused move tells what is in the way, so it need not look.
  if (await miner.move()) {
    miner.draw({ cells: [[...cell, "blue", tries[cell]]] });
  } else if (miner.ahead === "rock") {
    tries[cell] = NEVER;
  } else if (miner.ahead === "diamond") {
    if (await miner.pickup("diamond")) {
      console.log("Mined a diamond at", ...cell);
    }
  } else if (miner.ahead === "exit" && goingHome) {
    await miner.exit();
  }
}
