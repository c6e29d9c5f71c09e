// The tokens that this tab holds: the server's, and one for each of some matches.

import { thisTab } from "./memory.js";
import { refusalOf } from "./refusal.js";

export const serverToken = () => thisTab.get("server token");
export const tokenFor = (match) => serverToken() ?? thisTab.get(`token ${match}`);
export const watchTokenFor = (match) => thisTab.get(`watch token ${match}`);
export const hasUntriedToken = () => thisTab.get("untried token") !== undefined;

/** Keeps a token from a link or a person. Only the server can tell which kind it is. */
export function offerToken(token, match) {
  thisTab.set("untried token", { token, match });
  if (match) thisTab.set(`token ${match}`, token);
}

/** Keeps the tokens in a reply to `create`. */
export function keepTokens({ match, token, watch_token }) {
  thisTab.set(`token ${match}`, token);
  keepWatchToken(match, watch_token);
}

export const keepWatchToken = (match, token) => thisTab.set(`watch token ${match}`, token);

export const forgetTokens = (match) => keepTokens({ match });

/**
 * Finds out whether we hold the server's token: a restarted server may have a new one.
 * Returns a complaint if one that was taken for the server's is not.
 */
export async function tryTokens(socket) {
  const [untried, known] = [thisTab.get("untried token"), serverToken()];
  let complaint;
  if (untried && (await isServers(socket, untried.token))) {
    thisTab.set("server token", untried.token);
  } else if (known && !(await isServers(socket, known))) {
    thisTab.set("server token", undefined);
    complaint = "The server has a new token. Open the owner's link that it printed.";
  } else if (untried && !untried.match) {
    complaint = "This is not the server's token. Open the owner's link that it printed.";
  }
  thisTab.set("untried token", undefined);
  return complaint;
}

async function isServers(socket, token) {
  try {
    await socket.ask("list", { token });
    return true;
  } catch (error) {
    if (["forbidden", "bad_request"].includes(refusalOf(error).code)) return false;
    throw error;
  }
}
