// A starter hunter for Hunt the Wumpus in Node, with nothing to install.
//
//     mine-arena hunt -- node hunter.js
//
// It tosses a grenade at a stench, backs away from a draft, and otherwise explores. It never works
// out where the dangers are: that is yours to add.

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

// One line out, one line back. Any error ends us.
async function ask(op, fields = {}) {
  server.write(`${JSON.stringify({ op, ...fields })}\n`);
  const line = await lines.next();
  if (line.done) quit("The server hung up.");
  const reply = JSON.parse(line.value);
  if (!reply.ok) quit(`${op}: ${reply.message}`);
  return reply;
}

async function hunt(percept) {
  let me = percept;
  // Math.random has no seed, and the same deal should give the same game.
  let dice = 1;
  const roll = (sides) => {
    dice = (dice * 48271) % 2147483647;
    return dice % sides;
  };
  const pick = (liked, others) => {
    const choices = liked.length ? liked : others;
    return choices[roll(choices.length)];
  };
  while (me.outcome === null) {
    // Tunnels count from 1. A cave that we have not visited has no number.
    const tunnels = me.tunnels.map((_, index) => index + 1);
    const fresh = tunnels.filter((tunnel) => me.tunnels[tunnel - 1].number === null);
    const known = tunnels.filter((tunnel) => !fresh.includes(tunnel));
    if (me.warnings.includes("stench")) {
      me = await ask("toss", { tunnel: pick(fresh, known) });
    } else if (me.warnings.includes("draft") && roll(10) > 0) {
      me = await ask("move", { tunnel: pick(known, fresh) });
    } else {
      me = await ask("move", { tunnel: pick(fresh, known) });
    }
  }
  return me.outcome === "won";
}

async function main() {
  await connect();
  await ask("hello", { protocol: 1, password: env.MINE_PASSWORD });
  let match = env.MINE_MATCH;
  const games = Number(env.MINE_ROUNDS || 1);
  if (!match) {
    match = (await ask("create", { game: "wumpus" })).match;
    console.log(`Practice hunt ${match}. Watch: http://${host}:${port}/#match=${match}`);
  }
  await ask("join", { match, name: "node", key: env.MINE_KEY });
  let won = 0;
  for (let game = 0; game < games; game++) {
    if (await hunt(await ask(game ? "again" : "look"))) won++;
  }
  console.log(`Won ${won} of ${games}.`);
  server.end();
}

main();
