// How other machines reach this server, and why this one cannot.

import { addressOf } from "../parts/places.js";
import { server } from "./server.js";

const isOwnMachine = () =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/** Whether the links below work only on the server's own machine. */
export const isPrivate = () => isOwnMachine() && !server.hello.address;

/** A link to a place on this page. An address that brought us from elsewhere will bring others. */
export function linkTo(place) {
  const { address } = server.hello;
  const page = address && isOwnMachine() ? `http://${address}/` : location.href;
  return new URL(addressOf(place), page).href;
}

/** Where bots connect. HTTPS or the web's own port means a proxy, which would not carry them. */
export function gameAddress() {
  const direct = location.protocol === "http:" && location.port && !isOwnMachine();
  return (!direct && server.hello.address) || `${location.hostname}:${location.port || 80}`;
}

/** Why a WebSocket will not open to a server that does answer, which the browser keeps to itself. */
export async function causeOfOffline() {
  try {
    const answer = await fetch(`ws?origin=${encodeURIComponent(location.origin)}`);
    // Anything else is a proxy's own page, about a server that is down.
    if (!answer.headers.get("Content-Type")?.startsWith("text/plain") || answer.status === 502)
      return null;
    if ([403, 503].includes(answer.status)) return await answer.text();
    return "The server answers, but no WebSocket gets through. A proxy must pass on the Upgrade and Connection headers.";
  } catch {
    return null;
  }
}
