// Plays bot.js under mine-arena, in a folder that was downloaded from the workshop.

import { connect } from "node:net";
import process from "node:process";
import { createInterface } from "node:readline";
import { playerOf, Team } from "./library.js";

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

if (!env.MINE_MATCH) throw new Error("Start it with: mine-arena run --bot FOLDER");
const team = new Team(playerOf(await import(new URL("bot.js", import.meta.url))));
let seats = [];
while (seats.length < Number(env.MINE_MINERS || 1)) seats.push(await seat());
let orders = Object.fromEntries(seats.map(([player]) => [player, { request: { op: "ready" } }]));
while (seats.length) {
  const asked = seats.map(async ([player, ask]) => [player, await ask(orders[player].request)]);
  orders = await team.step(Object.fromEntries(await Promise.all(asked)));
  await Promise.all(seats.map(([player, ask]) => orders[player] || ask({ op: "leave" })));
  seats = seats.filter(([player]) => orders[player]);
}
process.exit();
