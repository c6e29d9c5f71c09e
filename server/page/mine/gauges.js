// The heading of a mine: its name and state, and the figures that a whole room can read.

import { h, refilling, setText } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { gauge, stateChip } from "../parts/widgets.js";
import { clock, number } from "../parts/words.js";
import { minedBy } from "./haul.js";
import { roundsIn } from "./teams.js";

const LAST_SECONDS = 10;

export class Gauges {
  #name = h(".name");
  #showName = refilling(this.#name);
  #figures = Object.fromEntries(
    ["time", "mined", "out", "hammers", "chisels", "mending"].map((name) => [name, h("b")]),
  );
  #totals = { seconds: h("span.of"), diamonds: h("span.of"), miners: h("span.of") };
  #shelf;
  #rows = [];
  #unmined = [];

  constructor() {
    const [figures, totals] = [this.#figures, this.#totals];
    const stock = (name, picture) =>
      h(
        "span.stock",
        { title: name, role: "group", "aria-label": name },
        icon(picture),
        figures[name],
      );
    const shelf = [
      stock("hammers", "hammer"),
      stock("chisels", "chisel"),
      stock("mending", "mending"),
    ];
    this.#shelf = gauge("Shelf · mending", shelf);
    this.element = h(
      "header.heading",
      this.#name,
      h(
        ".gauges",
        gauge("Time left", figures.time, totals.seconds),
        gauge("Mined", icon("diamond"), figures.mined, totals.diamonds),
        gauge("Out", icon("exit"), figures.out, totals.miners),
        this.#shelf,
      ),
    );
  }

  show(view) {
    const { title, state, settings, width, height, miners, store } = view;
    const about = [
      settings.maze,
      `${width}×${height}`,
      roundOf(view),
      settings.fair_play && "fair play",
      settings.sealed && sealOf(view),
    ];
    // Under fair play each team has its own, in the scoreboard.
    this.#shelf.hidden = Boolean(settings.fair_play);
    this.#showName([title, state, about], () => [
      h("h1", title),
      h("p", { role: "status" }, stateChip(state), about.filter(Boolean).join(" · ")),
    ]);
    const [seconds, mined] = [Math.ceil(view.ms_left / 1000), minedBy(miners)];
    const out = miners.filter((miner) => miner.state === "out").length;
    const values = { ...store, time: clock(seconds), mined: number(mined), out };
    for (const [name, figure] of Object.entries(this.#figures)) setText(figure, values[name]);
    this.#figures.time.classList.toggle("urgent", state === "running" && seconds <= LAST_SECONDS);
    setText(this.#totals.seconds, `${number(seconds)} s`);
    setText(this.#totals.diamonds, `/ ${number(mined + this.#countUnmined(view.rows))}`);
    setText(this.#totals.miners, `/ ${number(miners.length)}`);
  }

  #countUnmined(rows) {
    this.#unmined = rows.map((row, y) =>
      row === this.#rows[y] ? this.#unmined[y] : row.split("*").length - 1,
    );
    this.#rows = rows;
    return this.#unmined.reduce((sum, count) => sum + count, 0);
  }
}

/** A round that was stopped does not count in a final. */
function roundOf({ round, state, totals, settings }) {
  if (!settings.final) return `round ${round}`;
  const number = roundsIn(totals) + (state === "over" ? 0 : 1);
  return `round ${number}${number > settings.rounds ? ", an extra one" : ` of ${settings.rounds}`}`;
}

function sealOf({ state, settings: { stays_sealed } }) {
  if (stays_sealed) return "sealed";
  return state === "over" ? "open until the next round" : "sealed until the round ends";
}
