// Plays bot.js under mine-arena, in a folder that was downloaded from the workshop.

import { connect } from "node:net";
import process from "node:process";
import { createInterface } from "node:readline";
import { teamOf } from "./library.js";

const { env } = process;

async function seat() {
  const server = connect({ host: env.MINE_HOST, port: env.MINE_PORT, noDelay: true });
  const lines = createInterface({ input: server })[Symbol.asyncIterator]();
  const ask = async (request) => {
    server.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await lines.next()).value);
  };
  await ask({ op: "hello", protocol: 1, password: env.MINE_PASSWORD });
  const ticket = await ask({
    op: "join",
    match: env.MINE_MATCH,
    key: env.MINE_KEY,
    team: env.MINE_TEAM,
  });
  if (!ticket.ok) throw new Error(ticket.message);
  return [ticket.player, ask];
}

async function dig(team) {
  let seats = [];
  while (seats.length < Number(env.MINE_MINERS || 1)) seats.push(await seat());
  let orders = Object.fromEntries(seats.map(([player]) => [player, { request: { op: "ready" } }]));
  while (seats.length) {
    const asked = seats.map(async ([player, ask]) => [player, await ask(orders[player].request)]);
    orders = await team.step(Object.fromEntries(await Promise.all(asked)));
    await Promise.all(seats.map(([player, ask]) => orders[player] || ask({ op: "leave" })));
    seats = seats.filter(([player]) => orders[player]);
  }
}

/** To the team, each hunt is a new player. */
async function hunt(team) {
  const [, ask] = await seat();
  for (let round = 1; round <= Number(env.MINE_ROUNDS || 1); round++) {
    let order = { request: { op: round === 1 ? "look" : "again" } };
    while (order) order = (await team.step({ [round]: await ask(order.request) }))[round];
  }
}

if (!env.MINE_MATCH) throw new Error("Start it with mine-arena run or hunt, and --bot FOLDER");
const bot = await import(new URL("bot.js", import.meta.url));
// The folder's bot.toml names the game after this file.
const game = process.argv[2] ?? "mine";
await (game === "wumpus" ? hunt : dig)(teamOf(bot, game));
process.exit();
