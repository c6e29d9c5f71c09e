// How other machines reach this server, and why this one cannot.

import { addressOf } from "../parts/places.js";
import { server } from "./server.js";

const isOwnMachine = () =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/** Whether the links below work only on the server's own machine. */
export const isPrivate = () => isOwnMachine() && !server.hello.address && !server.hello.public_url;

/** This page, for others. An address that brought us from elsewhere will bring them. */
export function pageAddress() {
  const { address, public_url } = server.hello;
  return (
    public_url ?? (address && isOwnMachine() ? `http://${address}/` : new URL(".", location).href)
  );
}

export const linkTo = (place) => pageAddress() + addressOf(place);

/** Where bots connect. HTTPS, a path or the web's own port means a proxy, which takes a URL. */
export function gameAddress() {
  const { href, protocol, host, port, pathname } = new URL(pageAddress());
  const direct = protocol === "http:" && port && pathname === "/" && !server.hello.public_url;
  return direct ? host : href;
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
