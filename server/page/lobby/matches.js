// The server's matches, kept up to date.

import { secretOf } from "../hunt/seat.js";
import { arrange, h, refilling, setText } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { addressOf } from "../parts/places.js";
import { stateChip } from "../parts/widgets.js";
import { counted, number } from "../parts/words.js";
import { server } from "../wire/server.js";
import { tokenFor } from "../wire/tokens.js";

const MOST_LISTED = 50;
const FEW = 6;

export class MatchList {
  #matches = [];
  #rows = new Map();
  #list = h("ul");
  #remark = h("p.small");
  #filter = h("input", {
    type: "search",
    placeholder: "Find a match",
    "aria-label": "Find a match",
    hidden: true,
    oninput: () => this.show(),
  });
  element = h(
    "section.panel.matches",
    { "aria-label": "Matches" },
    h(".title", h("h2", "Matches"), this.#filter),
    this.#list,
    this.#remark,
  );

  show(matches = this.#matches) {
    this.#matches = matches;
    const wanted = this.#filter.value.toLowerCase();
    this.#filter.hidden = matches.length <= FEW && !wanted;
    const found = matches.filter(({ match, title }) =>
      `${match} ${title}`.toLowerCase().includes(wanted),
    );
    const shown = found.slice(0, MOST_LISTED);
    this.#rows = new Map(shown.map((listing) => [listing.match, this.#rowFor(listing)]));
    arrange(
      this.#list,
      [...this.#rows.values()].map((row) => row.element),
    );
    const more =
      found.length > shown.length ? `And ${number(found.length - shown.length)} more.` : "";
    const none = matches.length
      ? `Nothing here is called “${this.#filter.value}”.`
      : "There are none. Open a mine, or go hunting.";
    setText(this.#remark, found.length ? more : none);
  }

  #rowFor(listing) {
    const { match, title, game, state, players, watchers, fair_play } = listing;
    const row = this.#rows.get(match) ?? newRow(match);
    const about = [
      match,
      counted(players, game === "mine" ? "miner" : "hunter"),
      `${number(watchers)} watching`,
      fair_play && "fair play",
      secretOf(server.hello, match) && players > 0 && "your hunt",
    ].filter(Boolean);
    row.show([listing, about, Boolean(tokenFor(match))], () => [
      h("span.emblem", icon(game === "mine" ? "diamond" : "wumpus")),
      h("span.who", h("b", title), h("small", about.join(" · "))),
      tokenFor(match) &&
        h(
          "span",
          { role: "img", "aria-label": "You hold a token", title: "You hold a token" },
          icon("key"),
        ),
      stateChip(state),
    ]);
    return row;
  }
}

function newRow(match) {
  const link = h("a.row", { href: addressOf({ match }) });
  return { element: h("li", link), show: refilling(link) };
}
