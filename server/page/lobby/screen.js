// The lobby: a look into the server's own mine, its matches, and what else there is to do.

import { Board } from "../mine/board.js";
import { minedBy } from "../mine/haul.js";
import { h, refilling } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { addressOf } from "../parts/places.js";
import { telling } from "../parts/toasts.js";
import { stateChip } from "../parts/widgets.js";
import { clock } from "../parts/words.js";
import { refusalOf } from "../wire/refusal.js";
import { LOCKED, list, server } from "../wire/server.js";
import { serverToken } from "../wire/tokens.js";
import { Watch } from "../wire/watch.js";
import { MatchList } from "./matches.js";
import { askForHunt, askForMine } from "./openings.js";

const LIST_MS = 1500;

/** A ladder's heats are sealed, and have a screen of their own. */
const isListed = ({ match }) => !match.startsWith("heat-") || serverToken();

export function lobbyScreen(signal) {
  const matches = new MatchList();
  const openings = [
    door("diamond", "Open a mine", "Choose a maze and its miners, and run it.", askForMine),
    door("wumpus", "Hunt the Wumpus", "Feel your way through the caves.", askForHunt),
  ];
  const locked = h("p.small", { hidden: true }, LOCKED);
  const show = (offer) => {
    matches.show(offer.matches.filter(isListed));
    for (const opening of openings) opening.hidden = !offer.may_create;
    locked.hidden = offer.may_create;
  };
  let asking = false;
  const refresh = async () => {
    if (asking || document.hidden) return;
    asking = true;
    await list().then(show, refusalOf);
    asking = false;
  };
  const timer = setInterval(refresh, LIST_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  server.whenOnline(signal, refresh);
  const ladder = door(
    "trophy",
    "Climb the ladder",
    "Standings, heats and their replays.",
    "#ladder",
  );
  ladder.hidden = true;
  server.whenOnline(signal, () => Object.assign(ladder, { hidden: !server.hello.ladder }));

  const element = h(
    ".lobby",
    h(
      "header",
      h("h1", "Miners in the dark"),
      h(
        "p",
        "Bots explore a maze that they cannot see, mine its diamonds, and try to get out in time.",
      ),
    ),
    h(".now", mainMine(signal), matches.element),
    h(
      ".doors",
      ladder,
      openings,
      door("walk", "Race drunkards", "Who stumbles farthest from the start?", "#walk"),
      door("replay", "Replay a round", "See what your bot saw, step by step.", "#replay"),
      door("pencil", "Draw a maze", "Paint it, check it, play it.", "#editor"),
    ),
    locked,
  );
  return { element };
}

/** `to` is an address, or something to do. */
function door(picture, title, text, to) {
  const parts = [h("span.emblem", icon(picture)), h("span.who", h("b", title), h("small", text))];
  if (typeof to === "string") return h("a.door", { href: to }, parts);
  return h("button.door", { type: "button", onclick: telling(to) }, parts);
}

/** It stays hidden if there is no such match, or it is sealed. */
function mainMine(signal) {
  const [board, caption] = [new Board(signal), h("span.caption")];
  const showCaption = refilling(caption);
  const element = h(
    "a.main-mine",
    { href: addressOf({ match: "main" }), hidden: true },
    board.element,
    caption,
  );
  const show = (view) => {
    const [time, mined] = [clock(Math.ceil(view.ms_left / 1000)), minedBy(view.miners)];
    element.hidden = false;
    board.show(view);
    showCaption([view.state, time, mined, watch.owner], () => [
      stateChip(view.state),
      h("b", time),
      h("span.score", mined, icon("diamond")),
      h("span.button.primary", icon(watch.owner ? "key" : "eye"), watch.owner ? "Run it" : "Watch"),
    ]);
  };
  const watch = new Watch("main", signal, {
    show,
    refuse: () => Object.assign(element, { hidden: true }),
  });
  return element;
}
