// How a round ended, and how the rounds of a final add up.

import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { facts, panel } from "../parts/widgets.js";
import { clock, counted, listed, number } from "../parts/words.js";
import { numberInTeam, roundsIn, standingsIn, teamTable } from "./teams.js";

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
  const isLevel = (a, b) =>
    a.rank !== b.rank && !a.forfeit && !b.forfeit && a.carried_out === b.carried_out;
  const level = winners.length === 1 && second && isLevel(first, second);
  const edge = level ? (first.out > second.out ? ", and more miners out" : ", and out sooner") : "";
  const notesOn = (team, at) => {
    const above = teams[at - 1];
    const times = () => [above, team].map(({ time_ms }) => `${time_ms / 1000} s`).join(" against ");
    return [
      team.forfeit && `${team.team} forfeits, and so comes last. ${team.forfeit}`,
      above &&
        isLevel(above, team) &&
        above.out === team.out &&
        `${above.team} is above ${team.team} on time: ${times()}.`,
      team.drawing_cut && `${team.team} drew or said too much, so only the first part was kept.`,
    ];
  };
  const notes = teams.flatMap(notesOn).filter(Boolean);
  return [
    winners.length ? verdictOn(winners) : "No team wins",
    winners.length
      ? `With ${counted(first.carried_out, "diamond")} carried out${edge}.`
      : teams.every((team) => team.forfeit)
        ? "Every team forfeits."
        : "No team got a miner out.",
    [teamTable("Teams", teams, columns, badgeOf), notes.map((note) => h("p.small", note))],
  ];
}

export function totalsCard(totals, badgeOf) {
  const leaders = totals.filter(({ rank }) => rank === 1).map(({ team }) => team);
  const lead = `${listed(leaders)} ${leaders.length > 1 ? "share the lead" : "leads the final"}`;
  const columns = {
    "Carried out": (team) => number(team.carried_out),
    Out: (team) => number(team.out),
    Wins: (team) => team.wins,
  };
  const title = `Totals after ${counted(roundsIn(totals), "round")}`;
  return panel(
    "totals",
    title,
    h("p.lead", icon("trophy"), lead),
    teamTable("Running totals", totals, columns, badgeOf),
  );
}
