// The caves visited so far, with their tunnels and warnings; at the end, all of them.

import { wantsStillness } from "../parts/dom.js";
import { drawIcon } from "../parts/icons.js";
import { boxAround, drawDisc, drawLabel, drawText } from "../parts/labels.js";
import { colour } from "../parts/theme.js";
import { Viewport } from "../parts/viewport.js";
import { graphOf, layOut } from "./layout.js";

const GLIDE_MS = 450;
const CAVE_RADIUS = 0.19;
// In ems. A smaller cave's number and warnings cannot be read.
const READABLE_RADIUS = 0.9;
// The whole system has no stubs or tunnel numbers between its caves, which may grow to this.
const LARGEST_RADIUS = 0.3;
const MARGIN = 0.4;

export class CaveMap {
  #view = null;
  #graph = graphOf([]);
  #from = new Map();
  #to = new Map();
  #began = 0;
  #settled = true;
  // The zoom that the map last chose. Any other is the user's, and is left alone.
  #ownZoom = 1;

  constructor(signal) {
    const draw = (_, now) => this.#draw(now);
    this.viewport = new Viewport(signal, { label: "The map", draw, closest: 13, hands: {} });
    this.element = this.viewport.element;
  }

  show(view) {
    const now = performance.now();
    const fresh = view.round !== this.#view?.round;
    this.#from = fresh ? new Map() : this.#placesAt(now);
    if (fresh || (view.result && !this.#view.result)) {
      this.viewport.zoomBy(0);
      this.#ownZoom = 1;
    }
    this.#view = view;
    this.#graph = graphOf(cavesIn(view));
    this.#to = layOut(this.#graph, fresh ? new Map() : this.#to);
    [this.#began, this.#settled] = [wantsStillness.matches ? -Infinity : now, false];
    this.viewport.surface.ariaLabel = this.#description();
    this.viewport.refresh();
  }

  #description() {
    const { visited, result } = this.#view;
    const title = result?.caves ? `The map of all ${result.caves.length} caves` : "The map";
    const caves = visited.map(({ number, name }) => `${number} ${name}`).join(", ");
    const marks = [...this.#graph.nodes.values()]
      .filter(({ cave }) => cave && this.#dwellerOf(cave.number))
      .map(({ cave }) => `${this.#dwellerOf(cave.number)} in ${cave.number}`)
      .join(", ");
    return `${title}. Visited: ${caves || "nothing yet"}${marks && `. Marked: ${marks}`}`;
  }

  #placesAt(now) {
    const part = 1 - (1 - Math.min((now - this.#began) / GLIDE_MS, 1)) ** 3;
    // What is new grows out of the cave where the hunter was.
    const root = (key) =>
      this.#graph.tunnels.find(({ to, from }) => to === key && this.#from.has(from));
    const between = ([key, to]) => {
      const from = this.#from.get(key) ?? this.#from.get(root(key)?.from) ?? to;
      return [key, to.map((end, axis) => from[axis] + (end - from[axis]) * part)];
    };
    return new Map([...this.#to].map(between));
  }

  #draw(now) {
    const { camera, air: pen } = this.viewport;
    const places = this.#placesAt(now);
    if (!places.size) return false;
    const here = String(this.#view.percept.cave.number);
    if (!this.#settled) {
      camera.frame(boundsOf([...places.values()]));
      if (!this.#view.result) this.#follow(places.get(here));
    }
    this.#settled = now - this.#began >= GLIDE_MS;
    const at = (key) => camera.toScreen(...places.get(key));
    const radius = this.#radius();
    const { nodes, tunnels } = this.#graph;

    for (const { from, to } of tunnels) {
      drawTunnel(pen, at(from), at(to), radius, !nodes.get(to).cave);
    }
    for (const { from, to } of tunnels) {
      const back = nodes.get(to).cave?.tunnels;
      const oneWay = back?.length && !back.some((end) => String(end.number) === from);
      if (oneWay) drawArrow(pen, at(from), at(to), radius);
    }
    for (const [key, { cave }] of nodes) {
      if (cave) this.#drawCave(cave, ...at(key), radius, key === here);
      else drawText(pen, "?", ...at(key), radius * 0.9, colour("on-rock"));
    }
    if (!this.#view.result) this.#numberTunnels(here, at, radius);
    this.#nameCaves(here, at, radius);
    return !this.#settled;
  }

  /** Where the whole map would be too small to read, it shows the part around the hunter. */
  #follow(place) {
    const { camera, em, element } = this.viewport;
    if (camera.zoom === this.#ownZoom) {
      camera.zoomBy((em * READABLE_RADIUS) / (camera.scale * CAVE_RADIUS));
      this.#ownZoom = camera.zoom;
      element.classList.toggle("zoomed", camera.zoom > 1);
    }
    const [x, y] = camera.toScreen(...place);
    camera.panBy(camera.width / 2 - x, camera.height / 2 - y);
  }

  #radius() {
    const { camera, em } = this.viewport;
    const usual = camera.scale * CAVE_RADIUS;
    if (!this.#view.result?.caves) return usual;
    return Math.max(usual, Math.min(em * READABLE_RADIUS, camera.scale * LARGEST_RADIUS));
  }

  #drawCave({ number, warnings, unvisited }, x, y, radius, isHere) {
    const { air: pen } = this.viewport;
    const dweller = this.#dwellerOf(number);
    const plain = unvisited ? ["rock", "on-rock"] : ["floor", "ink"];
    const peril = dweller ? ["chalk", "coal"] : plain;
    const [fill, ink] = (isHere ? ["lamp", "coal"] : peril).map(colour);
    pen.setLineDash(unvisited ? [radius / 4, radius / 4] : []);
    drawDisc(pen, x, y, radius, fill, unvisited || isHere ? ink : colour("wall"), radius / 8);
    pen.setLineDash([]);
    const picture = dweller ?? (isHere && "miner");
    if (picture) drawIcon(pen, picture, x, y - radius * 0.25, radius * 0.95, ink);
    drawText(pen, number, x, picture ? y + radius * 0.56 : y, radius * (picture ? 0.5 : 0.85), ink);
    for (const [index, warning] of warnings.entries()) {
      const angle = -0.8 - index * 0.85;
      const [left, top] = [x + Math.cos(angle) * radius * 1.2, y + Math.sin(angle) * radius * 1.2];
      drawDisc(pen, left, top, radius * 0.45, colour(warning), colour("coal"), radius / 16);
      drawIcon(pen, warning, left, top, radius * 0.6, colour("coal"), 2.4);
    }
  }

  #nameCaves(here, at, radius) {
    const { camera, air: pen, em } = this.viewport;
    if (camera.scale * CAVE_RADIUS <= em * 0.8) return;
    const { nodes } = this.#graph;
    const taken = [...nodes.keys()].map((key) => boxAround(...at(key), radius * 0.9));
    for (const [key, { cave }] of nodes) {
      // The card names the hunter's cave, and its tunnels' numbers need the room.
      if (!cave || (key === here && !this.#view.result)) continue;
      drawLabel(pen, cave.name, ...at(key), Math.min(em * 0.8, radius * 0.5), {
        gap: radius,
        taken,
      });
    }
  }

  /** What is known to be in a cave; at the end, what began there. Bats leave no time to see tunnels. */
  #dwellerOf(number) {
    const { result } = this.#view;
    if (!result) return this.#graph.nodes.get(String(number)).cave.tunnels.length ? null : "bats";
    const { wumpi, bats, pit } = result.placement;
    if (wumpi.includes(number)) return "wumpus";
    return { [bats]: "bats", [pit]: "pit" }[number];
  }

  #numberTunnels(here, at, radius) {
    const { air: pen } = this.viewport;
    const numbers = new Map();
    for (const { from, to, index } of this.#graph.tunnels) {
      if (from === here) numbers.set(to, [...(numbers.get(to) ?? []), index + 1]);
    }
    for (const [to, indices] of numbers) {
      const [x, y] = along(at(here), at(to), radius * 2.1);
      drawDisc(pen, x, y, radius * 0.4, colour("chalk"), colour("coal"), radius / 16);
      drawText(pen, indices.join(","), x, y, radius * 0.52, colour("coal"), radius * 0.7);
    }
  }
}

function cavesIn({ visited, result }) {
  if (!result?.caves) return visited;
  const seen = new Map(visited.map((cave) => [cave.number, cave]));
  return result.caves.map(({ number, name, tunnels }) => ({
    number,
    name,
    tunnels: tunnels.map((end) => ({ number: end })),
    warnings: seen.get(number)?.warnings ?? [],
    unvisited: !seen.has(number),
  }));
}

function boundsOf(places) {
  const [[x, right], [y, bottom]] = [0, 1].map((axis) => {
    const values = places.map((place) => place[axis]);
    return [Math.min(...values) - MARGIN, Math.max(...values) + MARGIN];
  });
  return { x, y, width: right - x, height: bottom - y };
}

/** The point at this distance on the way between two. A tunnel to its own cave goes left. */
function along([x, y], [toX, toY], distance) {
  const length = Math.hypot(toX - x, toY - y);
  if (!length) return [x - distance, y];
  return [x + ((toX - x) * distance) / length, y + ((toY - y) * distance) / length];
}

function drawTunnel(pen, from, to, radius, unexplored) {
  pen.save();
  pen.beginPath();
  if (from[0] === to[0] && from[1] === to[1]) {
    pen.arc(from[0] - radius * 1.3, from[1], radius * 0.75, 0, 2 * Math.PI);
  } else {
    pen.moveTo(...from);
    pen.lineTo(...(unexplored ? along(to, from, radius * 0.55) : to));
  }
  if (unexplored) pen.setLineDash([radius * 0.3, radius * 0.16]);
  Object.assign(pen, {
    strokeStyle: colour("floor"),
    lineWidth: radius * (unexplored ? 0.3 : 0.5),
  });
  pen.stroke();
  pen.restore();
}

function drawArrow(pen, from, to, radius) {
  pen.save();
  pen.translate(...along(to, from, radius * 1.7));
  pen.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
  drawIcon(pen, "play", 0, 0, radius * 0.5, colour("ink"), 4);
  pen.restore();
}
