// Why a round went as it did. The server works it out.

import { ask } from "../parts/dialogs.js";
import { fill, h } from "../parts/dom.js";
import { button, field } from "../parts/widgets.js";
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
  ["Carried out", (team) => [number(team.carried_out), team.forfeit && h("small", " forfeit")]],
  ...Object.entries(STEPS).map(([kind, words]) => [words, shareOf(kind)]),
  ["First tools", timeOf("first_tools_ms")],
  ["Exit found", timeOf("exit_found_ms")],
  ["Diamonds seen and lost", countOf("seen_and_lost")],
  ["Diamonds left inside", countOf("left_inside")],
];

const nameOf = ({ team }) => team ?? "The miners";

function adviceFor(team) {
  if (!team.advice.length) return h("p.small", `Nothing cost ${nameOf(team)} much.`);
  return h(
    "ol",
    { "aria-label": "What cost it most" },
    team.advice.map((words) => h("li", words)),
  );
}

/** A narrow screen has room only for the chosen team and the best of the others. */
function figures(teams, chosen) {
  const rival = teams.find((team) => team !== chosen);
  const cell = (tag, team, ...rest) => {
    if (team === chosen) return h(`${tag}.own`, ...rest);
    return h(team === rival ? tag : `${tag}.further`, ...rest);
  };
  const heading = (team) => cell("th", team, { scope: "col", title: nameOf(team) }, nameOf(team));
  const row = ([words, figure]) =>
    h(
      "tr",
      h("th", { scope: "row" }, words),
      teams.map((team) => cell("td", team, figure(team))),
    );
  return h("table", h("thead", h("tr", h("td"), teams.map(heading))), h("tbody", ROWS.map(row)));
}

function sheet(teams, asker) {
  const body = h(".explanation", { tabindex: 0 });
  const show = (team) => fill(body, adviceFor(team), figures(teams, team));
  // Whoever asks why has most likely lost.
  const first = teams.find(({ team }) => team === asker) ?? teams.at(-1);
  const choice = h(
    "select",
    { onchange: () => show(teams[choice.selectedIndex]) },
    teams.map((team) => h("option", { selected: team === first }, nameOf(team))),
  );
  show(first);
  return [teams.length > 1 && field("Advice for", choice), body];
}

/** `fetchIt()` gives the reply to `explain`, and `whoAsks()` the team whose advice comes first. */
export const whyButton = (fetchIt, whoAsks = () => undefined) =>
  button("Why?", null, async () => {
    const fields = sheet((await fetchIt()).teams, whoAsks());
    await ask({ title: "Where the steps went", fields, verb: "Close" });
  });
