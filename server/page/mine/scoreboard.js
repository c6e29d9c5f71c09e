// Every team with its totals and its shelf, and every miner, best first. A miner's row chooses it.

import { badge } from "../parts/badges.js";
import { arrange, h, refilling } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { panel } from "../parts/widgets.js";
import { counted, number } from "../parts/words.js";
import { numberInTeam, teamsOf } from "./teams.js";

// Beyond so many rows, miners stand side by side, with only their names and diamonds.
const MOST_FULL_ROWS = 14;

const bestFirst = (miners) =>
  miners.toSorted((a, b) => b.diamonds - a.diamonds || a.player - b.player);

const isOneMiner = ({ team, members }) => members.length === 1 && members[0].name === team;

export class Scoreboard {
  #list = h("ol.miners", { "aria-label": "Miners", onkeydown: (event) => this.#moveFocus(event) });
  /** By player number or by team name. */
  #rows = new Map();
  #onChoose;
  element = panel("scoreboard", "Scoreboard", this.#list);

  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  show(view, chosen, badgeOf) {
    const rows = new Map();
    const shelves = new Map(view.shelves?.map((shelf) => [shelf.team, shelf]));
    // The result also counts time, and on a ladder forfeits.
    const placeOf = ({ team }) => view.result?.teams?.findIndex((one) => one.team === team) ?? 0;
    const teams = teamsOf(view.miners).sort((a, b) => placeOf(a) - placeOf(b));
    const dense =
      view.miners.length + teams.filter((team) => !isOneMiner(team)).length > MOST_FULL_ROWS;
    let tabStop = chosen;
    const showMiner = (miner, place, shelf) => {
      const row = this.#rows.get(miner.player) ?? this.#newRow(miner.player);
      rows.set(miner.player, row);
      const { name, diamonds, hammer, chisel, say, state } = miner;
      const [mark, draws] = [place !== "mate" && badgeOf(miner), "drawing" in miner];
      const ready = view.state === "waiting" && miner.ready;
      const called = (dense && place === "mate" && numberInTeam(miner)) || name;
      row.show([called, diamonds, hammer, chisel, say, state, ready, draws, mark, shelf], () => [
        mark && badge(mark),
        h(
          "span.who",
          h("b", { title: name }, called),
          draws && labelled("span.draws", "draws", icon("pencil")),
          say && h("q", say),
        ),
        shelf && shelfOf(shelf),
        standing(miner, ready),
        score(diamonds),
      ]);
      if (row.element.className !== place) row.element.className = place;
      const pressed = String(miner === chosen);
      if (row.button.ariaPressed !== pressed) row.button.ariaPressed = pressed;
      // One stop for Tab, however many miners there are. The arrow keys go on from it.
      tabStop ??= miner;
      const tabIndex = miner === tabStop ? 0 : -1;
      if (row.button.tabIndex !== tabIndex) row.button.tabIndex = tabIndex;
    };

    for (const { members, ...totals } of teams) {
      const shelf = shelves.get(totals.team);
      if (isOneMiner({ members, ...totals })) {
        showMiner(members[0], "own-team", shelf);
        continue;
      }
      rows.set(totals.team, this.#teamRow(totals, shelf, badgeOf(totals)));
      for (const miner of bestFirst(members)) showMiner(miner, "mate");
    }
    for (const miner of bestFirst(view.miners)) if (miner.team === null) showMiner(miner, "loner");

    this.#rows = rows;
    this.#list.classList.toggle("dense", dense);
    arrange(
      this.#list,
      [...rows.values()].map((row) => row.element),
    );
  }

  #teamRow({ team, mined, carried_out, out }, shelf, mark) {
    const element = this.#rows.get(team)?.element ?? h("li.team");
    const row = this.#rows.get(team) ?? { element, show: refilling(element) };
    row.show([mined, carried_out, out, shelf, mark], () => [
      badge(mark),
      h("span.who", h("b", team)),
      shelf && shelfOf(shelf),
      out > 0 &&
        labelled(
          "span.chip.out",
          `${number(carried_out)} carried out`,
          icon("exit"),
          number(carried_out),
        ),
      score(mined),
    ]);
    return row;
  }

  #newRow(player) {
    const onclick = () => this.#onChoose(button.ariaPressed === "true" ? null : player);
    const button = h("button.row", { type: "button", onclick });
    return { element: h("li", button), button, show: refilling(button) };
  }

  #moveFocus(event) {
    const buttons = [...this.#list.querySelectorAll("button")];
    const next = buttons[buttons.indexOf(event.target) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
  }
}

/** Pictures and figures, with the words that they stand for. */
const labelled = (spec, label, ...children) =>
  h(spec, { role: "img", "aria-label": label, title: label }, children);

const score = (count) =>
  labelled("span.score", counted(count, "diamond"), number(count), icon("diamond"));

const shelfOf = ({ hammers, chisels, mending }) =>
  labelled(
    "span.shelf",
    `On the shelf: ${counted(hammers, "hammer")}, ${counted(chisels, "chisel")}, ${number(mending)} mending`,
    [icon("hammer"), hammers, icon("chisel"), chisels, icon("mending"), mending],
  );

function standing(miner, ready) {
  const chip = (word, picture) =>
    h(`span.chip.${word}`, { title: word }, icon(picture), h("span", word));
  if (miner.state === "out") return chip("out", "exit");
  if (miner.state === "removed") return chip("removed", "cross");
  return ready ? chip("ready", "tick") : toolsOf(miner);
}

export const toolsOf = ({ hammer, chisel }) =>
  h("span.tools", tool("hammer", hammer), tool("chisel", chisel));

function tool(name, uses) {
  if (uses === null) return labelled("span.tool.none", `no ${name}`, icon(name));
  if (!uses) return labelled("span.tool.broken", `broken ${name}`, icon(name), icon("cross"));
  return labelled("span.tool", `${name}, ${counted(uses, "use")} left`, icon(name), uses);
}
