// A starter miner for Node, with nothing to install.
//
//     mine-server &
//     node miner.js
//
// It wanders to whichever neighbouring cell it has tried least, takes tools when it comes upon the
// store, mines until they break, takes them back and leaves. It keeps no map: that is yours to add.

const FACINGS = ["north", "east", "south", "west"];
const DX = [0, 1, 0, -1];
const DY = [-1, 0, 1, 0];
const TURNS = [[], ["right"], ["right", "right"], ["left"]];

const { env } = process;
const host = env.MINE_HOST || "localhost";
const port = Number(env.MINE_PORT || 9000);
let server;
let lines;

function quit(message) {
  console.error(message);
  process.exit(1);
}

async function connect() {
  const net = await import("node:net");
  const readline = await import("node:readline");
  server = net.connect({ host, port, noDelay: true });
  server.on("error", (error) => quit(`No server at ${host}:${port} (${error.code}).`));
  lines = readline.createInterface({ input: server })[Symbol.asyncIterator]();
}

// This miner can do no more in this round. Its cause is the server's code.
class RoundOver extends Error {}

// One line out, one line back. A refused action has a position too, and is no error.
async function ask(op, fields = {}) {
  server.write(`${JSON.stringify({ op, ...fields })}\n`);
  const line = await lines.next();
  if (line.done) quit("The server hung up.");
  const reply = JSON.parse(line.value);
  if (["stopped", "over", "removed"].includes(reply.error)) {
    throw Object.assign(new RoundOver(reply.message), { cause: reply.error });
  }
  if (!reply.ok && !("x" in reply)) quit(`${op}: ${reply.message}`);
  return reply;
}

async function mine(briefing) {
  let me = briefing;
  let patience = 2 * me.width * me.height;
  let done = false;
  const tried = new Map();
  const triesOf = (cell) => tried.get(cell) ?? 0;
  for (;;) {
    done ||= --patience < 0 || me.hammer === 0 || me.chisel === 0;
    if (me.stock) {
      for (const item of ["hammer", "chisel"]) {
        if (done && me[item] !== null) me = await ask("return", { item });
        else if (!done && me[item] === null) me = await ask("pickup", { item });
      }
    }

    // Straight on comes first, so it wins a tie: turning takes a step too.
    const ways = [0, 1, 2, 3].map((turns) => (FACINGS.indexOf(me.facing) + turns) % 4);
    const cells = ways.map((way) => `${me.x + DX[way]},${me.y + DY[way]}`);
    const turns = cells.map(triesOf).indexOf(Math.min(...cells.map(triesOf)));
    for (const to of TURNS[turns]) await ask("turn", { to });

    // A refused move tells what is in the way, so there is no need to look first.
    me = await ask("move", { say: done ? "leaving" : "digging" });
    tried.set(cells[turns], triesOf(cells[turns]) + (me.ahead === "rock" ? 1e6 : 1));
    if (me.ahead === "diamond" && me.hammer && me.chisel) {
      me = await ask("pickup", { item: "diamond" });
    } else if (me.ahead === "exit" && done && (await ask("exit")).ok) {
      return me.diamonds;
    }
  }
}

async function main() {
  await connect();
  await ask("hello", { protocol: 1, password: env.MINE_PASSWORD });
  let match = env.MINE_MATCH;
  let rounds = Number(env.MINE_ROUNDS || 1);
  if (!match) {
    const practice = { game: "mine", maze: "first-shift", seats: 1, step_delay_ms: 30 };
    match = (await ask("create", { ...practice, repeat: rounds > 1 })).match;
    console.log(`Practice mine ${match}. Watch: http://${host}:${port}/#match=${match}`);
  }
  await ask("join", { match, name: "node", key: env.MINE_KEY, team: env.MINE_TEAM || null });
  while (rounds > 0) {
    try {
      console.log(`Out with ${await mine(await ask("ready", { wait: true }))} diamonds.`);
    } catch (error) {
      if (!(error instanceof RoundOver)) throw error;
      console.log(error.message);
      if (error.cause === "stopped") continue;
    }
    rounds--;
  }
  server.end();
}

main();
