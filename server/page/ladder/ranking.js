// The board. Rows glide to their new ranks, and those that have just played are lit.

import { arrange, h, refilling, sparingClicks, wantsStillness } from "../parts/dom.js";
import { number } from "../parts/words.js";
import { onLadder } from "./places.js";

const GLIDE = { duration: 700, easing: "ease-in-out" };
const GLOW = { duration: 6000, easing: "ease-in" };
const PAGE_MS = 8000;

// Kept, so that choosing an entrant far down the board does not lose the place.
let scrolled = 0;

/** `+12`, `−7` or `0`, in its colour. */
export function changeOf(change) {
  if (!change) return h("span.change", "0");
  return h(`span.change.${change > 0 ? "up" : "down"}`, change > 0 ? "+" : "−", Math.abs(change));
}

export function marksOf({ house, provisional }) {
  if (house) return h("span.chip.house", "house");
  const title = "Provisional: it stands below the others until it has played ten heats";
  return provisional && h("span.chip.new", { title }, "new");
}

export class Ranking {
  #list = h("ol", { "aria-label": "Standings" });
  #rows = new Map();
  #chosen;
  element = h(
    "section.panel.ranking",
    { "aria-label": "Board" },
    h(
      ".standing.labels",
      { "aria-hidden": "true" },
      [null, null, "Entrant", null, "At least", "Rating", "Last", "Heats"].map((label) =>
        h("span", label),
      ),
    ),
    this.#list,
  );

  /** One that `turnsPages` shows a long board a screenful at a time. */
  constructor(signal, chosen, turnsPages) {
    this.#chosen = chosen;
    this.#list.addEventListener("scroll", () => {
      scrolled = this.#list.scrollTop;
    });
    this.#list.addEventListener("pointerdown", () => this.#holdStill());
    const timer = turnsPages && setInterval(() => this.#turnPage(), PAGE_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  show({ standings, playing }) {
    const before = this.#rows;
    const tops = new Map([...before.values()].map((row) => [row, row.element.offsetTop]));
    const low = Math.min(...standings.map((one) => one.rating - one.uncertainty));
    const high = Math.max(...standings.map((one) => one.rating + one.uncertainty));
    this.#rows = new Map();
    for (const standing of standings) {
      const row = before.get(standing.name) ?? this.#newRow(standing);
      const plays = playing.includes(standing.name);
      row.show([standing, plays], () => cells(standing, plays));
      const part = (value) => `${(100 * value) / (high - low)}%`;
      row.element.style.setProperty("--from", part(standing.rating - standing.uncertainty - low));
      row.element.style.setProperty("--doubt", part(2 * standing.uncertainty));
      if (standing.heats !== row.heats) glow(row.element, standing.change);
      row.heats = standing.heats;
      this.#rows.set(standing.name, row);
    }
    const elements = [...this.#rows.values()].map((row) => row.element);
    arrange(this.#list, elements);
    if (!before.size) requestAnimationFrame(() => this.#list.scrollTo(0, scrolled));
    if (wantsStillness.matches) return;
    for (const [{ element }, top] of tops) {
      const drop = top - element.offsetTop;
      if (drop) element.animate({ translate: [`0 ${drop}px`, "0 0"] }, GLIDE);
    }
  }

  #newRow({ name, heats }) {
    const current = name === this.#chosen;
    const href = onLadder(current ? {} : { entrant: name });
    const anchor = h("a.row.standing", { href, "aria-current": current && "true" });
    return { element: h("li", anchor), show: refilling(anchor), heats };
  }

  /** A row that glided away from under the pointer would lose its click. */
  #holdStill() {
    for (const animation of this.#list.getAnimations({ subtree: true })) {
      animation.pause();
      sparingClicks(this.#list, () => animation.play());
    }
  }

  #turnPage() {
    const { scrollTop, clientHeight, scrollHeight } = this.#list;
    const top = scrollTop + clientHeight < scrollHeight - 2 ? scrollTop + 0.9 * clientHeight : 0;
    this.#list.scrollTo({ top, behavior: wantsStillness.matches ? "instant" : "smooth" });
  }
}

const playingChip = () => h("span.chip.running", { title: "Playing now" }, h("span", "playing"));

function cells(standing, plays) {
  const { rank, moved, name, rating, uncertainty, at_least, change, heats } = standing;
  const way = moved > 0 ? "up" : "down";
  const title = `Its last heat took it ${way} ${Math.abs(moved)}`;
  return [
    h("b.rank", rank),
    moved ? h(`span.moved.${way}`, { title }, moved > 0 ? "▲" : "▼", Math.abs(moved)) : h("span"),
    h("span.entrant", h("b", name), plays && playingChip(), marksOf(standing)),
    h("span.range", h("i")),
    h("b", { title: "Its rating, less twice its doubt. The board is in this order." }, at_least),
    h("small.rating", `${rating} ±${uncertainty}`),
    heats ? changeOf(change) : h("span"),
    h("small", number(heats)),
  ];
}

function glow(element, change) {
  const colour = `color-mix(in srgb, var(${change < 0 ? "--bad" : "--good"}) 22%, transparent)`;
  element.animate({ backgroundColor: [colour, "transparent"] }, GLOW);
}
