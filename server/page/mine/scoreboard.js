// Every miner, best first, with its diamonds and tools. A row is the button that chooses its miner.

import { badge } from "../parts/badges.js";
import { arrange, h, refilling } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { panel } from "../parts/widgets.js";
import { counted, number } from "../parts/words.js";
import { minedBy, teamsOf } from "./haul.js";

const MOST_TEAMS = 8;

export class Scoreboard {
  #teams = h("ol.teams", { "aria-label": "Teams" });
  #showTeams = refilling(this.#teams);
  #list = h("ol.miners", { "aria-label": "Miners", onkeydown: (event) => this.#moveFocus(event) });
  #rows = new Map();
  #onChoose;
  element = panel("scoreboard", "Scoreboard", this.#teams, this.#list);

  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  show(view, chosen, badgeOf) {
    const ranked = view.miners.toSorted((a, b) => b.diamonds - a.diamonds || a.player - b.player);
    const rows = new Map();
    for (const [index, miner] of ranked.entries()) {
      const row = this.#rows.get(miner.player) ?? this.#newRow(miner.player);
      rows.set(miner.player, row);
      const { name, team, diamonds, hammer, chisel, say, state } = miner;
      const mark = badgeOf(miner);
      const ready = view.state === "waiting" && miner.ready;
      row.show([name, team, diamonds, hammer, chisel, say, state, ready, mark], () => [
        badge(mark),
        h(
          "span.who",
          h("b", name),
          team && !name.startsWith(team) && h("small", team),
          say && h("q", say),
        ),
        standing(miner, ready),
        score(diamonds),
      ]);
      const pressed = String(miner === chosen);
      if (row.button.ariaPressed !== pressed) row.button.ariaPressed = pressed;
      // One stop for Tab, however many miners there are. The arrow keys go on from it.
      const tabIndex = (chosen ? miner === chosen : index === 0) ? 0 : -1;
      if (row.button.tabIndex !== tabIndex) row.button.tabIndex = tabIndex;
    }
    this.#rows = rows;
    arrange(
      this.#list,
      [...rows.values()].map((row) => row.element),
    );

    const teams = teamsOf(view.miners).slice(0, MOST_TEAMS);
    const totals = teams.map(([team, miners]) => [team, minedBy(miners), badgeOf(miners[0])]);
    this.#showTeams(totals, () =>
      totals.map(([team, mined, mark]) => h("li", badge(mark), h("b", team), score(mined))),
    );
  }

  #newRow(player) {
    const onclick = () => this.#onChoose(button.ariaPressed === "true" ? null : player);
    const button = h("button.row", { type: "button", onclick });
    return { element: h("li", button), button, show: refilling(button) };
  }

  #moveFocus(event) {
    const row = event.target.closest("li");
    const next = { ArrowDown: row?.nextSibling, ArrowUp: row?.previousSibling }[event.key];
    if (!next) return;
    event.preventDefault();
    next.firstChild.focus();
  }
}

const score = (count) =>
  h(
    "span.score",
    { role: "img", "aria-label": counted(count, "diamond") },
    number(count),
    icon("diamond"),
  );

function standing(miner, ready) {
  if (miner.state === "out") return h("span.chip.out", icon("exit"), "out");
  if (miner.state === "removed") return h("span.chip.removed", icon("cross"), "removed");
  if (ready) return h("span.chip", icon("tick"), "ready");
  return h("span.tools", tool("hammer", miner.hammer), tool("chisel", miner.chisel));
}

function tool(name, uses) {
  if (uses === null)
    return h("span.tool.none", { role: "img", "aria-label": `no ${name}` }, icon(name));
  const label = uses ? `${name}, ${counted(uses, "use")} left` : `broken ${name}`;
  const attributes = { role: "img", "aria-label": label, title: label };
  return h(uses ? "span.tool" : "span.tool.broken", attributes, icon(name), uses || icon("cross"));
}
