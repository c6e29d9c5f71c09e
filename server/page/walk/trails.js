// The city's grid, with each walker's trail across it. North is up and east is to the right.

import { drawIcon } from "../parts/icons.js";
import { boxAround, drawDisc, drawLabel, drawText } from "../parts/labels.js";
import { colour } from "../parts/theme.js";
import { Viewport } from "../parts/viewport.js";

// The digits of a `path`, clockwise from north, as blocks to the right and down.
const RIGHT = [0, 1, 1, 1, 0, -1, -1, -1];
const DOWN = [-1, -1, 0, 1, 1, 1, 0, -1];
const DASHES = [[], [3, 1.6], [0.1, 1.9], [4, 1.6, 0.1, 1.6]];
const LEAST_REACH = 6;
const MOST_NAMES = 8;
// A stroke takes a time that grows faster than its length.
const STROKE_STEPS = 500;

/** Where a walker is after each step, in blocks to the right and down from the start. */
export function trailOf(path) {
  const [xs, ys] = [new Int32Array(path.length + 1), new Int32Array(path.length + 1)];
  for (let step = 0; step < path.length; step++) {
    xs[step + 1] = xs[step] + RIGHT[path[step]];
    ys[step + 1] = ys[step] + DOWN[path[step]];
  }
  return { xs, ys };
}

export class Trails {
  #walkers;
  #position = 0;
  #painted = 0;

  /** Each walker has `name`, `start`, `badge`, `xs` and `ys`. */
  constructor(signal, walkers) {
    this.#walkers = walkers;
    const draw = (stale) => this.#draw(stale);
    this.viewport = new Viewport(signal, {
      label: "The walkers' trails",
      draw,
      closest: 4,
      hands: {},
    });
    this.element = this.viewport.element;
    const [[x, right], [y, bottom]] = ["xs", "ys"].map((axis) => {
      const farthest = (pick, least) =>
        walkers.reduce((far, walker) => walker[axis].reduce((a, b) => pick(a, b), far), least);
      const [low, high] = [farthest(Math.min, -LEAST_REACH), farthest(Math.max, LEAST_REACH)];
      return [low - (high - low) * 0.08, high + (high - low) * 0.08];
    });
    this.viewport.frame({ x, y, width: right - x, height: bottom - y });
  }

  /** `position` is in steps, and may lie between two. */
  show(position) {
    this.#position = position;
    this.viewport.refresh();
  }

  #draw(stale) {
    const { camera, air: pen, em } = this.viewport;
    const steps = Math.floor(this.#position);
    if (stale || steps < this.#painted) {
      this.#paintGrid();
      this.#painted = 0;
    }
    for (const [index, walker] of this.#walkers.entries()) {
      for (let from = this.#painted; from < steps; from += STROKE_STEPS) {
        this.#paintTrail(walker, index, from, Math.min(from + STROKE_STEPS, steps));
      }
    }
    this.#painted = steps;

    const home = camera.toScreen(0, 0);
    drawDisc(pen, ...home, em * 0.7, colour("chalk"), colour("coal"));
    drawIcon(pen, "start", ...home, em * 0.9, colour("coal"), 2.6);
    const between = (values) =>
      values[steps] + ((values[steps + 1] ?? 0) - values[steps]) * (this.#position - steps);
    const places = this.#walkers.map(({ xs, ys }) => camera.toScreen(between(xs), between(ys)));
    const taken = places.map((place) => boxAround(...place, em * 0.8));
    for (const [index, { name, badge }] of this.#walkers.entries()) {
      const [x, y] = places[index];
      drawDisc(pen, x, y, em * 0.8, colour(badge.hue), colour("coal"));
      drawText(pen, badge.letters, x, y, em * 0.9, colour("coal"), em * 1.3);
      if (this.#walkers.length <= MOST_NAMES) {
        drawLabel(pen, name, x, y, em * 0.8, { gap: em, taken });
      }
    }
    return false;
  }

  #paintGrid() {
    const { camera, ground: pen, em } = this.viewport;
    pen.fillStyle = colour("panel");
    pen.fillRect(0, 0, camera.width, camera.height);
    const [avenue, street] = this.#walkers[0].start;
    const [left, top] = camera.toWorld(0, 0);
    const [right, bottom] = camera.toWorld(camera.width, camera.height);
    // East lowers the avenue and south the street, so both count down across the screen.
    const lines = (origin, from, to, pixels) => {
      const every = spacing(pixels / camera.scale);
      const first = Math.floor((origin - from) / every) * every;
      return Array.from({ length: (to - from) / every + 1 }, (_, index) => first - index * every);
    };
    const xOf = (value) => Math.round(camera.toScreen(avenue - value, 0)[0]);
    const yOf = (value) => Math.round(camera.toScreen(0, street - value)[1]);
    pen.fillStyle = colour("line");
    for (const value of lines(avenue, left, right, em * 0.6))
      pen.fillRect(xOf(value), 0, 1, camera.height);
    for (const value of lines(street, top, bottom, em * 0.6))
      pen.fillRect(0, yOf(value), camera.width, 1);
    const [size, ink] = [em * 0.7, colour("faint")];
    for (const value of lines(avenue, left, right, em * (4 + String(avenue).length / 2))) {
      if (xOf(value) > em * 5) drawText(pen, `Av ${value}`, xOf(value), size * 1.2, size, ink);
    }
    for (const value of lines(street, top, bottom, em * 4)) {
      const x = size * (2 + String(street).length / 3);
      if (yOf(value) > em * 2) drawText(pen, `St ${value}`, x, yOf(value), size, ink);
    }
  }

  #paintTrail({ badge, xs, ys }, index, from, to) {
    const { camera, ground: pen, em } = this.viewport;
    const width = Math.max(Math.min(camera.scale / 6, em / 4), devicePixelRatio);
    // Trails are dashed differently while there is room to see it. Far off, steps are merged.
    const dashes = camera.scale > width * 5 ? DASHES[index % DASHES.length] : [];
    const stride = Math.ceil(4 / camera.scale ** 2);
    pen.save();
    pen.setLineDash(dashes.map((dash) => dash * width));
    Object.assign(pen, {
      strokeStyle: colour(`${badge.hue}-ink`),
      lineWidth: width,
      lineCap: "round",
      lineJoin: "round",
    });
    pen.beginPath();
    for (let step = from; step < to; step += stride)
      pen.lineTo(...camera.toScreen(xs[step], ys[step]));
    pen.lineTo(...camera.toScreen(xs[to], ys[to]));
    pen.stroke();
    pen.restore();
  }
}

/** The least of 1, 2, 5, 10, 20, ... blocks that is at least this. */
function spacing(blocks) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(blocks, 1)));
  return unit * [1, 2, 5, 10].find((step) => step * unit >= blocks);
}
