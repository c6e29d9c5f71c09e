// How a round ended, and how the rounds of a final add up.

import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { facts, panel } from "../parts/widgets.js";
import { clock, counted, listed, number } from "../parts/words.js";
import { isDecided, numberInTeam, roundsIn, standingsIn, teamTable } from "./teams.js";

// A projector cannot scroll, so more teams than this have their totals in two tables.
const MOST_IN_ONE_TABLE = 12;

// On the real clock, a thousandth may decide.
const seconds = (ms) => `${(ms / 1000).toFixed(ms % 100 ? 3 : 1)}\u00a0s`;

const verdictOn = (winners) =>
  winners.length
    ? `${listed(winners)} ${winners.length > 1 ? "share the win" : "wins"}`
    : "Nobody wins";

/** In a final the trophy is for the totals, and this card tells only of one round. */
export function resultCard({ result, settings }, badgeOf, actions) {
  const { teams, winning_teams } = standingsIn(result);
  const ending = result.reason === "time" ? "Time ran out" : "The last miner left";
  const [verdict, score, table] = teams.length
    ? teamsPart(result, teams, winning_teams, badgeOf)
    : minersPart(result);
  return h(
    "section.panel.result.of-mine",
    { "aria-label": "Result" },
    settings.final
      ? h("h2", `This round: ${verdict}`)
      : h(".verdict", icon("trophy"), h("h2", verdict)),
    h("p", `${score} ${ending} at ${clock(result.elapsed_ms / 1000)}.`),
    table,
    h("p.small", teams.length > 0 && bestMiners(result), `Seed ${result.seed}`),
    actions?.some(Boolean) && h(".actions", actions),
  );
}

const mostMined = ({ miners }) =>
  counted(Math.max(0, ...miners.map((miner) => miner.diamonds)), "diamond");

/** A miner that has its team's name must not pass for the team. */
function bestMiners(result) {
  const called = (miner) => {
    const hasMates = result.miners.some((other) => other !== miner && other.team === miner.team);
    const number = hasMates && numberInTeam(miner);
    return number ? `${miner.team} ${number}` : miner.name;
  };
  const best = result.miners.filter(({ name }) => result.winners.includes(name)).map(called);
  return best.length > 0 && `Most mined by one miner: ${listed(best)}, ${mostMined(result)}. `;
}

function minersPart(result) {
  const { winners, miners, mined, diamonds, carried_out, out } = result;
  return [
    verdictOn(winners),
    winners.length ? `With ${mostMined(result)}.` : "No diamond was mined.",
    facts([
      ["Mined", `${number(mined)} of ${number(diamonds)}`],
      ["Carried out", number(carried_out)],
      ["Got out", `${number(out)} of ${number(miners.length)}`],
    ]),
  ];
}

function teamsPart({ miners }, teams, winners, badgeOf) {
  const [first, second] = teams;
  const sizes = Map.groupBy(miners, (miner) => miner.team);
  const columns = {
    "Carried out": (team) => number(team.carried_out),
    Mined: (team) => number(team.mined),
    Out: ({ team, out }) => `${out}/${sizes.get(team)?.length ?? 0}`,
  };
  if (needsTimes(teams)) columns.Time = timeOf;
  const notesOn = ({ team, forfeit, drawing_cut }) => [
    forfeit && `${team} forfeits, and so comes last. ${forfeit}`,
    drawing_cut && `${team} drew or said too much, so only the first part was kept.`,
  ];
  const notes = teams.flatMap(notesOn).filter(Boolean);
  const haul = `With ${counted(first.carried_out, "diamond")} carried out${edgeOf(first, second)}.`;
  return [
    winners.length ? verdictOn(winners) : "No team wins",
    winners.length ? haul : whyNoWinner(teams),
    [teamTable("Teams", teams, columns, badgeOf), notes.map((note) => h("p.small", note))],
  ];
}

function whyNoWinner(teams) {
  if (teams.every((team) => team.forfeit)) return "Every team forfeits.";
  if (teams.some((team) => team.out)) return "Only a team that forfeits got a miner out.";
  return "No team got a miner out.";
}

/** Whether two teams carried out as much, and yet one ranks above the other. */
const isClose = (above, below) =>
  above?.rank < below?.rank && !below.forfeit && above.carried_out === below.carried_out;

const isOnTime = (above, below) =>
  isClose(above, below) && above.out === below.out && above.wins === below.wins;

const needsTimes = (teams) => teams.some((team, at) => isOnTime(teams[at - 1], team));

const timeOf = (team) => (team.forfeit ? "–" : seconds(team.time_ms));

/** What put the first team above a second that carried out as much. */
function edgeOf(first, second) {
  if (!isClose(first, second)) return "";
  if (isOnTime(first, second))
    return `, and out sooner: ${timeOf(first)} against ${timeOf(second)}`;
  return first.out > second.out ? ", and more miners out" : ", and more rounds won";
}

export function totalsCard(view, badgeOf) {
  const { totals } = view;
  const [first, second] = totals;
  const leaders = totals.filter(({ rank }) => rank === 1).map(({ team }) => team);
  const verbs = isDecided(view)
    ? { one: "wins the final", several: "share the final" }
    : { one: "leads the final", several: "share the lead" };
  const lead = `${listed(leaders)} ${leaders.length > 1 ? verbs.several : verbs.one}`;
  const edge = edgeOf(first, second);
  const columns = {
    "Carried out": (team) => number(team.carried_out),
    Out: (team) => number(team.out),
    Wins: (team) => team.wins,
  };
  if (needsTimes(totals)) columns.Time = timeOf;
  const tableOf = (teams) => teamTable("Running totals", teams, columns, badgeOf);
  const middle = Math.ceil(totals.length / 2);
  const halves = [totals.slice(0, middle), totals.slice(middle)];
  const card = panel(
    "totals",
    `Totals after ${counted(roundsIn(totals), "round")}`,
    h("p.lead", icon("trophy"), lead),
    edge && h("p", `With ${counted(first.carried_out, "diamond")} carried out${edge}.`),
    totals.length > MOST_IN_ONE_TABLE ? h(".halves", halves.map(tableOf)) : tableOf(totals),
  );
  card.classList.toggle("decided", isDecided(view));
  return card;
}
