// Everything that is shown of a mine, live or replayed. Its screen supplies the views.

import { badge } from "../parts/badges.js";
import { fill, h, refilling, shortcuts } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { iconButton } from "../parts/widgets.js";
import { Board } from "./board.js";
import { Chart } from "./chart.js";
import { legendOf } from "./drawing.js";
import { Gauges } from "./gauges.js";
import { resultCard, totalsCard } from "./result.js";
import { Scoreboard, toolsOf } from "./scoreboard.js";
import { isDecided } from "./teams.js";

// Figures that change faster than this cannot be read, and laying them out is dear.
const PANEL_MS = 200;

export class Stage {
  view = null;
  /** The Haul to chart. */
  haul = null;
  #screen;
  #gauges = new Gauges();
  #chart = new Chart();
  #scoreboard = new Scoreboard((player) => this.choose(player));
  #notice = h(".slot", { role: "alert" });
  #result = h(".slot.first", { "aria-live": "polite" });
  #totals = h(".slot.first", { "aria-live": "polite" });
  #chosen = h(".slot");
  #whereabouts = h(".whereabouts");
  #legend = h("ul.legend", { "aria-label": "Its drawing" });
  #show = {
    notice: refilling(this.#notice),
    result: refilling(this.#result),
    totals: refilling(this.#totals),
    chosen: refilling(this.#chosen),
    whereabouts: refilling(this.#whereabouts),
  };
  #drawing;
  #timer = null;
  #overdue = false;

  /**
   * `screen` has `deck`, which goes under the maze, and `onChoose()`. It may have `hint`, which goes
   * above the scoreboard, `aboutMiner(miner)` and `resultActions()` for the cards, and `onPanels()`.
   */
  constructor(signal, screen) {
    this.#screen = screen;
    this.board = new Board(signal, (player) => this.choose(player));
    this.element = h(
      ".stage.mine",
      this.#gauges.element,
      h(".scene", this.#notice, this.board.element),
      screen.deck,
      h(
        ".side",
        h(".column", this.#totals, this.#result, screen.hint),
        h(".column", this.#scoreboard.element, this.#chosen, h(".spare", this.#chart.element)),
      ),
    );
    shortcuts(signal, { Escape: () => this.choose(null) });
  }

  /** The chosen miner, if any. */
  get chosen() {
    return this.view?.miners.find((miner) => miner.player === this.board.chosen);
  }

  show(view, speed) {
    const sudden = view.state !== this.view?.state;
    this.view = view;
    this.board.show(view, speed);
    if (this.board.chosen !== null && !this.chosen) this.choose(null);
    if (sudden || this.#timer === null) this.showPanels();
    else this.#overdue = true;
    const news = view.totals ? this.#totals : this.#result;
    if (sudden && view.result) news.scrollIntoView({ block: "nearest" });
  }

  choose(player) {
    if (player === this.board.chosen) return;
    this.board.chosen = player;
    this.setFog(null);
    if (this.chosen) this.board.viewport.reveal(this.chosen.x + 0.5, this.chosen.y + 0.5);
    this.#screen.onChoose();
    this.showPanels();
  }

  setFog(fog) {
    this.board.fog = fog;
    this.board.viewport.refresh();
  }

  showPanels() {
    const { view, chosen } = this;
    const badgeOf = (miner) => this.board.badgeOf(miner);
    this.#gauges.show(view);
    this.#scoreboard.show(view, chosen, badgeOf);
    this.#chart.show(view, this.haul, chosen, badgeOf);
    this.#show.notice(
      view.notice,
      () => view.notice && h("p.notice", icon("warning"), view.notice),
    );
    const { result, totals } = view;
    this.#show.result(
      result && [view.round, result.seed],
      () => result && resultCard(view, badgeOf, this.#screen.resultActions?.()),
    );
    this.#show.totals(
      [totals, totals?.map(badgeOf), isDecided(view)],
      () => totals?.length > 0 && totalsCard(view, badgeOf),
    );
    this.#show.chosen([chosen?.player, chosen?.state], () => chosen && this.#minerCard(chosen));
    if (chosen) this.#describe(chosen);
    this.#screen.onPanels?.();

    clearTimeout(this.#timer);
    this.#overdue = false;
    this.#timer = setTimeout(() => {
      this.#timer = null;
      if (this.#overdue) this.showPanels();
    }, PANEL_MS);
  }

  #describe({ drawing, ...miner }) {
    const text = whereabouts(miner, this.view.result);
    this.#show.whereabouts([text, miner], () => [
      h("p.small", text, miner.say && h("q", miner.say)),
      miner.state === "in" && toolsOf(miner),
    ]);
    if (drawing !== this.#drawing) fill(this.#legend, drawing && legendOf(drawing));
    this.#drawing = drawing;
  }

  #minerCard(miner) {
    return h(
      "section.panel.chosen",
      { "aria-label": "Chosen miner" },
      h(
        ".title",
        badge(this.board.badgeOf(miner)),
        h("h2", `What ${miner.name} has seen`),
        iconButton("Show everything", "cross", () => this.choose(null), "Esc"),
      ),
      this.#whereabouts,
      this.#legend,
      this.#screen.aboutMiner?.(miner),
    );
  }
}

function whereabouts({ player, x, y, facing, state }, result) {
  const why = result?.miners.find((miner) => miner.player === player)?.why ?? "";
  if (state === "in") return `At (${x}, ${y}), facing ${facing}. ${why}`;
  return state === "out" ? "It has left by the exit." : `It was removed. ${why}`;
}
