// How a round ended.

import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { facts } from "../parts/widgets.js";
import { clock, counted, listed, number } from "../parts/words.js";

export function resultCard(result, actions) {
  const { winners, miners } = result;
  const best = Math.max(0, ...miners.map((miner) => miner.diamonds));
  const verdict = winners.length
    ? `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}`
    : "Nobody wins";
  const score = winners.length ? `With ${counted(best, "diamond")}.` : "No diamond was mined.";
  const ending = result.reason === "time" ? "Time ran out" : "The mine was empty";
  const teams = result.teams.toSorted((a, b) => b.carried_out - a.carried_out).slice(0, 3);
  return h(
    "section.panel.result.of-mine",
    { "aria-label": "Result" },
    h(".verdict", icon("trophy"), h("h2", verdict)),
    h("p", `${score} ${ending} at ${clock(result.elapsed_ms / 1000)}.`),
    facts([
      ["Mined", `${number(result.mined)} of ${number(result.diamonds)}`],
      ["Carried out", number(result.carried_out)],
      ["Got out", `${number(result.out)} of ${number(miners.length)}`],
    ]),
    teams.length > 0 &&
      h(
        "p",
        `Carried out, by team: ${teams.map((one) => `${one.team} (${one.carried_out})`).join(", ")}.`,
      ),
    h("p.small", `Seed ${result.seed}`),
    actions && h(".actions", actions),
  );
}
