// A heat's recording as the ladder has it now: with today's names, and the places that counted.

export const nameIn = (place) => place.name ?? `Removed entrant ${place.entrant}`;

/** A function from a team's name in the recording to its name now. */
export function renamer({ records }, { places }) {
  const { teams } = records.findLast(({ patch }) => patch.result).patch.result;
  // A heat from before 0.3 does not say who was who, but its figures do.
  const strangers = teams.filter(({ team }) => !places.some((place) => place.name === team));
  const teamOf = (place) => {
    if (place.team !== null || teams.some(({ team }) => team === place.name)) return place.team;
    const at = strangers.findIndex(({ mined, out }) => mined === place.mined && out === place.out);
    return at < 0 ? null : strangers.splice(at, 1)[0].team;
  };
  const names = new Map(places.map((place) => [teamOf(place), nameIn(place)]));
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
    const times = new Map(result.teams.map(({ team, time_ms }) => [rename(team), time_ms]));
    result.winners = result.winners.map(nameOf);
    result.teams = heat.places.map((place) => {
      const team = nameIn(place);
      return { ...place, team, rank: place.place, time_ms: times.get(team) };
    });
    const winners = result.teams.filter(({ rank, forfeit }) => rank === 1 && !forfeit);
    const isClear = (one) => one.out || winners.length === 1;
    result.winning_teams = winners.filter(isClear).map(({ team }) => team);
  }
  return recording;
}
