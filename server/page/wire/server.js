// The page's own line to the server, and the requests that several screens make on it.

import { Line } from "./line.js";
import { hold } from "./memory.js";
import { askAside } from "./socket.js";
import { serverToken, tokenFor } from "./tokens.js";

export const server = new Line();

export const list = () => server.ask("list", { token: serverToken() });

export const LOCKED = "This server is locked: only its owner opens matches.";

/** A request about one match, with the best token that we hold for it. */
export const askAbout = (match, op, fields) =>
  server.ask(op, { match, token: tokenFor(match), ...fields });

export const askAsideAbout = (match, op, fields) =>
  askAside(op, { match, token: tokenFor(match), ...fields });

/** Opens a match that this tab controls, and returns the reply. */
export async function create(settings) {
  const reply = await askAside("create", { ...settings, token: serverToken() });
  hold(reply.match, { token: reply.token, watchToken: reply.watch_token });
  return reply;
}
