// A heat's recording as the ladder has it now: with today's names, and the places that counted.

import { winningOf } from "../mine/teams.js";

export const nameIn = (place) => place.name ?? `Removed entrant ${place.entrant}`;

/** A function from a team's name in the recording to its name now. */
export function renamer({ records }, { places }) {
  const { teams } = records.findLast(({ patch }) => patch.result).patch.result;
  // A heat from before 0.3 does not say who was who, but its figures do.
  const strangers = teams.filter(({ team }) => !places.some((place) => place.name === team));
  const teamOf = (place) => {
    if (place.team !== null) return place.team;
    if (teams.some(({ team }) => team === place.name)) return place.name;
    const at = strangers.findIndex(({ mined, out }) => mined === place.mined && out === place.out);
    return at < 0 ? null : strangers.splice(at, 1)[0].team;
  };
  const names = new Map(places.map((place) => [teamOf(place), nameIn(place)]));
  // In an older ladder's heats, one who was removed during the heat has no place.
  for (const [at, { team }] of teams.entries()) {
    if (!names.has(team)) names.set(team, `Removed team ${at + 1}`);
  }
  return (team) => names.get(team) ?? team;
}

/** Changes it in place. Miners are often named after their team, so theirs go with its name. */
export function asRated(recording, heat, rename) {
  const { view } = recording.header;
  const renamed = view.miners.filter(({ team }) => rename(team) !== team);
  const names = new Map(
    renamed.map(({ name, team, player }) => [name, `${rename(team)}-${player}`]),
  );
  const nameOf = (name) => names.get(name) ?? name;
  for (const part of [view, ...recording.records.map(({ patch }) => patch)]) {
    const { miners, shelves, result } = part;
    for (const one of [miners, shelves, result?.miners].flatMap((list) => list ?? [])) {
      if (one.team) one.team = rename(one.team);
      if (one.name) one.name = nameOf(one.name);
    }
    if (!result) continue;
    const played = new Map(result.teams.map((one) => [rename(one.team), one]));
    const teams = new Map([...played].map(([team, one]) => [team, { ...one, team }]));
    // The ladder also knows of cut drawings, and of forfeits that version 2 did not record.
    for (const place of heat.places) {
      const team = nameIn(place);
      teams.set(team, { ...place, team, rank: place.place, time_ms: played.get(team)?.time_ms });
    }
    result.winners = result.winners.map(nameOf);
    result.teams = [...teams.values()].sort((a, b) => a.rank - b.rank);
    result.winning_teams = winningOf(result.teams);
  }
  return recording;
}
