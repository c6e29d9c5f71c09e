// Teams' totals and ranks, as in protocol/teams.py, and the table that shows them.

import { badge } from "../parts/badges.js";
import { h } from "../parts/dom.js";
import { minedBy } from "./haul.js";

/** {team, rank, mined, carried_out, out, members} for each team, best first. Time breaks no ties. */
export function teamsOf(miners) {
  const byTeam = Map.groupBy(miners, (miner) => miner.team);
  byTeam.delete(null);
  const teams = [...byTeam].map(([team, members]) => {
    const out = members.filter((miner) => miner.state === "out");
    return { team, members, mined: minedBy(members), carried_out: minedBy(out), out: out.length };
  });
  const byMerit = (a, b) => b.carried_out - a.carried_out || b.out - a.out;
  teams.sort((a, b) => byMerit(a, b) || b.mined - a.mined);
  for (const [index, team] of teams.entries()) {
    const above = teams[index - 1];
    team.rank = above && !byMerit(above, team) ? above.rank : index + 1;
  }
  return teams;
}

/** A result's teams and its winning ones. Those of a version 1 recording are worked out. */
export function standingsIn({ teams, winning_teams, miners }) {
  if (winning_teams) return { teams, winning_teams };
  const ranked = teamsOf(miners);
  return { teams: ranked, winning_teams: winningOf(ranked) };
}

/** A team wins only with a miner out, unless all its rivals have forfeited. */
export function winningOf(teams) {
  const finishers = teams.filter((team) => !team.forfeit);
  const isWalkover = finishers.length === 1 && teams.length > 1;
  const winners = finishers.filter(({ rank, out }) => rank === 1 && (out || isWalkover));
  return winners.map(({ team }) => team);
}

/** The result with some teams in the last place. `forfeits` is a Map from each to the reason. */
export function withForfeits(result, forfeits) {
  const finishers = result.teams.filter(({ team }) => !forfeits.has(team));
  const rankOf = ({ rank }) => 1 + finishers.filter((other) => other.rank < rank).length;
  const last = result.teams
    .filter(({ team }) => forfeits.has(team))
    .map((one) => ({ ...one, rank: finishers.length + 1, forfeit: forfeits.get(one.team) }))
    .sort((a, b) => b.mined - a.mined);
  const teams = [...finishers.map((one) => ({ ...one, rank: rankOf(one) })), ...last];
  return { ...result, teams, winning_teams: winningOf(teams) };
}

/** How many rounds a final has had. One that was stopped does not count. */
export const roundsIn = (totals = []) => Math.max(0, ...totals.map((team) => team.rounds));

/** Whether a final has had all its rounds, and no extra one is under way. */
export const isDecided = ({ totals, settings, state }) =>
  roundsIn(totals) >= settings.rounds && (state === "waiting" || state === "over");

/** Mates who are named after their team differ only in their numbers: this is `#1`, `#2`... */
export function numberInTeam({ name, team }) {
  const numbered = name.startsWith(team) && name.slice(team.length).match(/^(?:-(\d+))?$/);
  return numbered && `#${numbered[1] ?? 1}`;
}

/** `columns` has a function of a team for each heading. */
export function teamTable(label, teams, columns, badgeOf) {
  const row = (team) => {
    const mark = badgeOf(team);
    return h(
      "tr",
      h("td", team.rank),
      h("th", { scope: "row" }, h("span", mark && badge(mark), h("b", team.team))),
      Object.values(columns).map((figure) => h("td", figure(team))),
    );
  };
  const headings = ["#", "Team", ...Object.keys(columns)].map((text) =>
    h("th", { scope: "col" }, text),
  );
  return h(
    "table.team-table",
    { "aria-label": label },
    h("thead", h("tr", headings)),
    h("tbody", teams.map(row)),
  );
}
