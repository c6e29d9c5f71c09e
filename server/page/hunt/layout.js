// Finds places for caves on a map, so that those few tunnels apart lie close and others do not.
// It is stress majorization, started from the last places so that the map grows without jumping.

// An unexplored tunnel is drawn as a stub of this length. One between two caves has length 1.
const STUB = 0.62;
// Many systems cannot lie flat. Caves nearer than this push each other away, whatever else gives.
const ELBOW_ROOM = 0.85;
// The work for one layout, in pairs of places: a long hunt gets fewer rounds.
const EFFORT = 2_000_000;
const MOST_ROUNDS = 200;
const GOLDEN_ANGLE = 2.39996;

/** The map's nodes by key, and its tunnels. A node is a cave, or the far end of a stub. */
export function graphOf(visited) {
  const nodes = new Map(visited.map((cave) => [String(cave.number), { cave }]));
  const tunnels = [];
  for (const cave of visited) {
    for (const [index, end] of cave.tunnels.entries()) {
      const to = end.number === null ? `${cave.number}/${index}` : String(end.number);
      if (end.number === null) nodes.set(to, { cave: null });
      tunnels.push({ from: String(cave.number), to, index });
    }
  }
  return { nodes, tunnels };
}

/** [x, y] by key. `before` is the last layout. */
export function layOut({ nodes, tunnels }, before) {
  const keys = [...nodes.keys()];
  const places = keys.map((key, index) => firstGuess(key, index, tunnels, before));
  const apart = distances(keys, tunnels, nodes);
  const rounds = Math.max(2, Math.min(MOST_ROUNDS, EFFORT / keys.length ** 2));
  for (let round = 0; round < rounds && keys.length > 1; round++) {
    for (const [i, place] of places.entries()) {
      let [x, y, total] = [0, 0, 0];
      for (const [j, other] of places.entries()) {
        if (i === j) continue;
        const [dx, dy] = [place[0] - other[0], place[1] - other[1]];
        const length = Math.hypot(dx, dy) || 1;
        const crowded = length < Math.min(apart[i][j], ELBOW_ROOM);
        const wanted = crowded ? Math.min(apart[i][j], 1) : apart[i][j];
        const weight = crowded ? 4 : wanted ** -2;
        x += weight * (other[0] + (wanted * dx) / length);
        y += weight * (other[1] + (wanted * dy) / length);
        total += weight;
      }
      place.splice(0, 2, x / total, y / total);
    }
  }
  return new Map(keys.map((key, index) => [key, places[index]]));
}

/** Where it was; or where the stub that led to it was; or beside a neighbour. */
function firstGuess(key, index, tunnels, before) {
  if (before.has(key)) return [...before.get(key)];
  const way = tunnels.find((tunnel) => tunnel.to === key);
  const stub = way && before.get(`${way.from}/${way.index}`);
  if (stub) return [...stub];
  const [x, y] = way ? (before.get(way.from) ?? stubTo(way.from, tunnels, before)) : [0, 0];
  return [x + 0.3 * Math.cos(index * GOLDEN_ANGLE), y + 0.3 * Math.sin(index * GOLDEN_ANGLE)];
}

function stubTo(key, tunnels, before) {
  const stubs = tunnels.filter(({ to }) => to === key).map((way) => `${way.from}/${way.index}`);
  return before.get(stubs.find((stub) => before.has(stub))) ?? [0, 0];
}

/** The length of the way between each two nodes. Bats leave parts with no way between them. */
function distances(keys, tunnels, nodes) {
  const indexOf = new Map(keys.map((key, index) => [key, index]));
  const neighbours = keys.map(() => []);
  for (const { from, to } of tunnels) {
    const length = nodes.get(to).cave ? 1 : STUB;
    neighbours[indexOf.get(from)].push([indexOf.get(to), length]);
    neighbours[indexOf.get(to)].push([indexOf.get(from), length]);
  }
  const unconnected = 1.5 + Math.sqrt(keys.length) / 2;
  return keys.map((_, start) => {
    const found = new Map([[start, 0]]);
    for (const [node, distance] of found) {
      for (const [next, length] of neighbours[node]) {
        if (!found.has(next)) found.set(next, distance + length);
      }
    }
    return keys.map((_key, index) => found.get(index) ?? unconnected);
  });
}
