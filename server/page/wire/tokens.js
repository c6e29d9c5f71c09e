// The tokens that this tab holds: the server's, and those of some matches.

import { heldOf, hold, thisTab } from "./memory.js";
import { Refusal, refusalOf } from "./refusal.js";

export const serverToken = () => thisTab.get("server token");
export const forgetServerToken = () => thisTab.set("server token", undefined);
export const controlTokenFor = (match) => serverToken() ?? heldOf(match).token;
export const tokenFor = (match) => controlTokenFor(match) ?? heldOf(match).watchToken;
export const forgetTokens = (match) => hold(match, { token: undefined, watchToken: undefined });

/** Keeps a token from a link until the server can say which kind it is. */
export const offerToken = (token, match) => thisTab.set("untried token", { token, match });
export const hasUntriedToken = () => thisTab.get("untried token") !== undefined;

/** Keeps a token as what it is, so that a lesser or a wrong one displaces none. May be refused. */
export async function tryToken(socket, token, match) {
  if (await replyTo(socket, "list", { token })) return thisTab.set("server token", token);
  const reply = match && (await replyTo(socket, "snapshot", { match, token }));
  if (reply) return hold(match, { [reply.owner ? "token" : "watchToken"]: token });
  throw new Refusal(
    "forbidden",
    match
      ? "This token is not the match's, nor the server's."
      : "This is not the server's token. Open the owner's link that it printed.",
  );
}

/** Tries the token from a link, and the server's, which a restart may have changed. May complain. */
export async function tryTokens(socket) {
  const [untried, known] = [thisTab.get("untried token"), serverToken()];
  let complaint;
  if (known && !(await replyTo(socket, "list", { token: known }))) {
    forgetServerToken();
    if (!untried) complaint = "The server has a new token. Open the owner's link that it printed.";
  }
  try {
    if (untried) await tryToken(socket, untried.token, untried.match);
  } catch (error) {
    if (refusalOf(error).code === "offline") throw error;
    if (error.code !== "no_match") complaint = error.message;
  }
  thisTab.set("untried token", undefined);
  return complaint;
}

/** Null if the token is refused. */
async function replyTo(socket, op, fields) {
  try {
    return await socket.ask(op, fields);
  } catch (error) {
    if (["forbidden", "bad_request"].includes(refusalOf(error).code)) return null;
    throw error;
  }
}
