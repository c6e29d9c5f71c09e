// Why a round went as it did. The server works it out.

import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { button } from "../parts/widgets.js";
import { clock, number } from "../parts/words.js";

const STEPS = {
  exploring: "Exploring",
  walking: "Walking known ground",
  turning: "Turning",
  store: "At the store",
  mining: "Mining",
  waiting: "Waiting",
  blocked: "Blocked by a mate",
};

const shareOf = (kind) => (team) => {
  const all = Object.values(team.steps).reduce((sum, steps) => sum + steps);
  return `${Math.round((100 * team.steps[kind]) / (all || 1))}%`;
};
const timeOf = (name) => (team) => (team[name] === null ? "never" : clock(team[name] / 1000));
const countOf = (name) => (team) => number(team[name]);

const ROWS = [
  ["Carried out", countOf("carried_out")],
  ...Object.entries(STEPS).map(([kind, words]) => [words, shareOf(kind)]),
  ["First tools", timeOf("first_tools_ms")],
  ["Exit found", timeOf("exit_found_ms")],
  ["Diamonds seen and lost", countOf("seen_and_lost")],
  ["Diamonds left inside", countOf("left_inside")],
];

const nameOf = ({ team }) => team ?? "The miners";

function sheet(teams) {
  const headings = teams.map((team) => h("th", { scope: "col" }, nameOf(team)));
  const row = ([words, figure]) =>
    h(
      "tr",
      h("th", { scope: "row" }, words),
      teams.map((team) => h("td", figure(team))),
    );
  const adviceFor = (team) => [
    h("h3", nameOf(team)),
    team.advice.length
      ? h(
          "ol",
          team.advice.map((words) => h("li", words)),
        )
      : h("p.small", "Nothing cost it much."),
  ];
  return h(
    ".explanation",
    { tabindex: 0 },
    h("table", h("thead", h("tr", h("td"), headings)), h("tbody", ROWS.map(row))),
    teams.map(adviceFor),
  );
}

/** `fetchIt()` gives the reply to `explain`. */
export const whyButton = (fetchIt) =>
  button("Why?", null, async () => {
    const fields = sheet((await fetchIt()).teams);
    await ask({ title: "Where the steps went", fields, verb: "Close" });
  });
