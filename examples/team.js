// A starter team for Node: one process for all the miners, with one shared map.
//
//     mine-arena run --like-ladder --watch --crew -- node team.js
//
// Each miner fetches tools, walks to the nearest diamond or untried cell, and leaves when it has
// worn out one set of tools. It uses no random numbers, so the same seed gives the same game.

const FACINGS = ["north", "east", "south", "west"];
const DX = [0, 1, 0, -1];
const DY = [-1, 0, 1, 0];
// How many sets of tools a miner wears out before it leaves.
const TRIPS = 1;
// When so little time is left, everyone leaves.
const LEAVE_MS = 30_000;

const { env } = process;
// What any miner has found out, by "x,y". A cell that is not in it is untried.
const known = new Map();
// Those who are still in the maze. Each has its last reply as `me`.
let miners = [];

const place = ({ me }) => `${me.x},${me.y}`;

function next(cell, facing) {
  const [x, y] = cell.split(",").map(Number);
  return `${x + DX[facing % 4]},${y + DY[facing % 4]}`;
}

// The cell that it would face after so many right turns.
const beside = (miner, turns) => next(place(miner), FACINGS.indexOf(miner.me.facing) + turns);

function hear(miner, action) {
  const { me } = miner;
  const step = Math.floor(me.ms_left / 100);
  known.set(place(miner), "empty");
  if (action.item === "diamond" && me.ok) known.set(beside(miner, 0), "empty");
  else if (me.ahead === "miner") miner.dodging = 2 + ((miner.player + step) % 7);
  else if (me.ahead) known.set(beside(miner, 0), me.ahead);
  if (action.op === "return" && action.item === "hammer") miner.trips += 1;
}

function decide(miner) {
  const { hammer, chisel, stock, ms_left } = miner.me;
  const leaving = miner.trips >= TRIPS || ms_left < LEAVE_MS;
  if (stock) {
    if (chisel !== null && (leaving || chisel === 0)) return { op: "return", item: "chisel" };
    if (hammer !== null && (leaving || hammer === 0)) return { op: "return", item: "hammer" };
    if (!leaving && hammer === null) return { op: "pickup", item: "hammer" };
    if (!leaving && chisel === null) return { op: "pickup", item: "chisel" };
  }
  if (miner.dodging > 0) {
    miner.dodging -= 1;
    return dodge(miner);
  }
  const emptyHanded = hammer === null && chisel === null;
  if (leaving && emptyHanded) return go(miner, (cell) => known.get(cell) === "exit");
  if (leaving || !(hammer && chisel)) return go(miner, (cell) => cell === miner.store);
  return go(miner, (cell) => (known.get(cell) ?? "diamond") === "diamond");
}

// One step towards the nearest goal. With no way to one, it explores.
function go(miner, isGoal) {
  const turns = search(miner, isGoal) ?? search(miner, (cell) => !known.has(cell));
  if (turns === null) return { op: "wait" };
  if (turns > 0) return { op: "turn", to: turns === 3 ? "left" : "right" };
  const ahead = known.get(beside(miner, 0));
  if (ahead === "diamond") return { op: "pickup", item: "diamond" };
  return { op: ahead === "exit" ? "exit" : "move" };
}

// Breadth-first, over known floor: how many right turns face the way to a goal.
function search(miner, isGoal) {
  // A loop over a Map also visits what is added during it, so this is the queue too.
  const reached = new Map([0, 1, 3, 2].map((turns) => [beside(miner, turns), turns]));
  for (const [cell, turns] of reached) {
    if (isGoal(cell)) return turns;
    for (let facing = 0; facing < 4 && known.get(cell) === "empty"; facing++) {
      const other = next(cell, facing);
      if (!reached.has(other) && other !== place(miner)) reached.set(other, turns);
    }
  }
  return null;
}

// Anywhere that is free, in the hope that the mate will have gone.
function dodge(miner) {
  const ahead = beside(miner, 0);
  const isFree = known.get(ahead) === "empty" && !miners.some((mate) => place(mate) === ahead);
  return isFree ? { op: "move" } : { op: "turn", to: "right" };
}

async function seat() {
  const [net, readline] = [await import("node:net"), await import("node:readline")];
  const server = net.connect({ host: env.MINE_HOST, port: env.MINE_PORT, noDelay: true });
  const lines = readline.createInterface({ input: server })[Symbol.asyncIterator]();
  const send = (request) => server.write(`${JSON.stringify(request)}\n`);
  const read = async () => JSON.parse((await lines.next()).value);
  send({ op: "hello", protocol: 1, password: env.MINE_PASSWORD });
  send({ op: "join", match: env.MINE_MATCH, key: env.MINE_KEY, team: env.MINE_TEAM });
  await read();
  const { ok, message, player } = await read();
  if (!ok) throw new Error(message);
  return { send, read, player };
}

// Says whether the round counts: one that its owner has stopped does not.
async function playRound(team) {
  known.clear();
  miners = team.map((miner) => ({ ...miner, trips: 0, dodging: 0 }));
  let actions = miners.map(() => ({ op: "ready", wait: true }));
  let counts = true;
  while (miners.length) {
    // The server answers only when every miner has sent something. So send all, and then read all.
    for (const [index, miner] of miners.entries()) miner.send(actions[index]);
    const staying = [];
    for (const [index, miner] of miners.entries()) {
      const me = await miner.read();
      if (me.error === "stopped") counts = false;
      if (!("x" in me)) continue;
      miner.me = me;
      miner.store ??= me.store.join(",");
      hear(miner, actions[index]);
      if (!(actions[index].op === "exit" && me.ok)) staying.push(miner);
    }
    miners = staying;
    actions = miners.map(decide);
  }
  return counts;
}

async function main() {
  if (!env.MINE_MATCH) throw new Error("Start it with: mine-arena run --bot FOLDER");
  const team = [];
  while (team.length < Number(env.MINE_MINERS || 1)) team.push(await seat());
  let rounds = Number(env.MINE_ROUNDS || 1);
  while (rounds > 0) {
    if (await playRound(team)) rounds -= 1;
  }
  process.exit();
}

main();
