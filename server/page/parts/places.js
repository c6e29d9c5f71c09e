// The address's fragment says where on the page we are: `#match=main`, `#walk`, or `#`, the lobby.

export function addressOf(place) {
  const given = Object.entries(place).filter(([, value]) => value !== undefined);
  return `#${given.map(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : name)).join("&")}`;
}

/** A plus sign stays one: an owner may have chosen a token with one in it. */
export const here = () =>
  Object.fromEntries(new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")));

/** Goes to a place, or enters it afresh if we are there. Resolves once it has been entered. */
export function go(place) {
  const arrival = new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  if (location.hash === addressOf(place)) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = addressOf(place);
  return arrival;
}
