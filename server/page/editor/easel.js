// The draft on a canvas, painted with a pointer or from the keyboard.

import { drawHelmet, drawLandmark, findCell } from "../mine/sprites.js";
import { Terrain } from "../mine/terrain.js";
import { h, setText } from "../parts/dom.js";
import { ARROWS } from "../parts/gestures.js";
import { drawText } from "../parts/labels.js";
import { colour } from "../parts/theme.js";
import { Viewport } from "../parts/viewport.js";
import { FACINGS } from "../wire/view.js";
import { painted, startAt, withStartMoved, withStartTurned } from "./draft.js";

const CELL_NAMES = { "#": "rock", ".": "empty", "*": "diamond", S: "the store", E: "the exit" };
const LABEL = "The maze. Arrow keys move, Space paints, and Shift with an arrow paints a line.";

export class Easel {
  /** A cell's character, `start` or `pan`. */
  brush = "#";
  #history;
  #terrain;
  #lost = null;
  #size = [0, 0];
  #cursor = [0, 0];
  #cursorShown = false;
  #readout = h("span.readout", { "aria-live": "polite" });

  constructor(signal, history) {
    this.#history = history;
    this.viewport = new Viewport(signal, {
      label: LABEL,
      draw: (stale) => this.#draw(stale),
      hands: { stroke: (x, y) => this.#stroke(x, y), key: (event) => this.#press(event) },
    });
    this.#terrain = new Terrain(this.viewport);
    this.element = this.viewport.element;
    this.element.append(this.#readout);
    const { surface } = this.viewport;
    surface.addEventListener("pointermove", ({ offsetX, offsetY }) => {
      const density = this.viewport.camera.width / surface.clientWidth;
      this.#point(
        this.viewport.camera.toWorld(offsetX * density, offsetY * density).map(Math.floor),
      );
    });
    surface.addEventListener("pointerleave", () => this.#point([-1, -1]));
  }

  /** `lost` marks the cells that are out of reach. */
  show(lost) {
    const { rows } = this.#history.draft;
    const [width, height] = [rows[0].length, rows.length];
    this.#lost = lost;
    if (width !== this.#size[0] || height !== this.#size[1]) {
      this.#size = [width, height];
      this.#cursor = [0, 0];
      this.viewport.frame({ x: 0, y: 0, width, height });
      this.viewport.zoomBy(0);
    }
    if (this.#cursorShown) this.#point(this.#cursor);
    this.viewport.refresh();
  }

  #point([x, y]) {
    const cell = this.#history.draft.rows[y]?.[x];
    this.#cursorShown = cell !== undefined;
    if (cell) this.#cursor = [x, y];
    setText(this.#readout, cell ? `(${x}, ${y}) ${CELL_NAMES[cell]}` : "");
    this.viewport.refresh();
  }

  #dab(draft, places) {
    if (this.brush === "start") return withStartTurned(draft, ...places[0]);
    return painted(draft, places, this.brush);
  }

  #stroke(x, y) {
    if (this.brush === "pan") return null;
    const [history, before] = [this.#history, this.#history.draft];
    let last = [x, y].map(Math.floor);
    const dabbed = this.#dab(before, [last]);
    history.sketch(dabbed);
    // A start point that is dragged is not turned, and one that was not there is the one just added.
    const holder = startAt(before, ...last) ? before : dabbed;
    const held = this.brush === "start" && startAt(holder, ...last);
    const to = (...place) => {
      const next = place.map(Math.floor);
      if (String(next) === String(last)) return;
      if (this.brush === "start")
        history.sketch(held ? withStartMoved(holder, held, ...next) : before);
      else if ("SE".includes(this.brush)) history.sketch(this.#dab(before, [next]));
      else history.sketch(this.#dab(history.draft, line(last, next)));
      last = next;
    };
    return { to, end: () => history.keep(), cancel: () => history.sketch() };
  }

  #press({ key, shiftKey }) {
    const [arrow, paints] = [ARROWS[key], key === " " || key === "Enter"];
    if (this.brush === "pan" || !(arrow || paints)) return false;
    const [x, y] = this.#cursor.map((at, axis) =>
      Math.max(0, Math.min(at + (arrow?.[axis] ?? 0), this.#size[axis] - 1)),
    );
    this.#point([x, y]);
    this.viewport.reveal(x + 0.5, y + 0.5);
    if (paints || shiftKey) this.#history.keep(this.#dab(this.#history.draft, [[x, y]]));
    return true;
  }

  #draw(stale) {
    const { viewport } = this;
    const { camera, air: pen, em } = viewport;
    const { rows, starts } = this.#history.draft;
    this.#terrain.paint(rows, stale);
    this.#drawGrid();
    for (const [name, cell] of Object.entries({ store: "S", exit: "E" })) {
      const place = findCell(rows, cell);
      if (place) drawLandmark(viewport, name, ...place);
    }
    this.#hatchLost();
    for (const [index, { x, y, facing }] of starts.entries()) {
      const [centre, radius] = [
        camera.toScreen(x + 0.5, y + 0.5),
        Math.max(camera.scale * 0.33, em / 4),
      ];
      drawHelmet(pen, ...centre, radius, FACINGS.indexOf(facing ?? "north"), colour("chalk"));
      drawText(pen, index + 1, ...centre, radius * 1.2, colour("coal"), radius * 1.6);
    }
    if (this.#cursorShown && this.brush !== "pan") {
      Object.assign(pen, { strokeStyle: colour("ink"), lineWidth: em / 7 });
      pen.strokeRect(...camera.toScreen(...this.#cursor), camera.scale, camera.scale);
    }
    return false;
  }

  /** The cells on the screen, as [left, top, right, bottom]. */
  #visibleCells() {
    const { camera } = this.viewport;
    const [left, top] = camera.toWorld(0, 0).map((at) => Math.max(Math.floor(at), 0));
    const far = camera.toWorld(camera.width, camera.height);
    return [left, top, ...far.map((at, axis) => Math.min(Math.ceil(at), this.#size[axis]))];
  }

  #drawGrid() {
    const { camera, air: pen, em } = this.viewport;
    const [width, height] = this.#size.map((cells) => cells * camera.scale);
    pen.fillStyle = colour("margin");
    pen.fillRect(0, 0, camera.width, camera.height);
    pen.clearRect(camera.left, camera.top, width, height);
    if (camera.scale < em * 0.6) return;
    const [left, top, right, bottom] = this.#visibleCells();
    pen.fillStyle = colour("grid");
    for (let x = left; x <= right; x++)
      pen.fillRect(Math.round(camera.toScreen(x, 0)[0]), camera.top, 1, height);
    for (let y = top; y <= bottom; y++)
      pen.fillRect(camera.left, Math.round(camera.toScreen(0, y)[1]), width, 1);
  }

  #hatchLost() {
    const { camera, air: pen, em } = this.viewport;
    const [left, top, right, bottom] = this.#visibleCells();
    pen.fillStyle = hatching(pen, Math.round(em * 0.6));
    for (let y = top; y < bottom; y++) {
      const row = this.#lost.subarray(y * this.#size[0], y * this.#size[0] + right);
      for (let from = row.indexOf(1, left); from >= 0; ) {
        const end = row.indexOf(0, from) < 0 ? right : row.indexOf(0, from);
        pen.fillRect(...camera.toScreen(from, y), (end - from) * camera.scale, camera.scale);
        from = row.indexOf(1, end);
      }
    }
  }
}

function hatching(pen, size) {
  const tile = new OffscreenCanvas(size, size).getContext("2d");
  Object.assign(tile, { strokeStyle: colour("hatch"), lineWidth: size / 6 });
  for (const shift of [0, size, 2 * size]) {
    tile.moveTo(shift + size, -size);
    tile.lineTo(shift - 2 * size, 2 * size);
  }
  tile.stroke();
  return pen.createPattern(tile.canvas, "repeat");
}

/** The cells from one to another, each sharing a side with the last, so a tunnel can be walked. */
function line([x, y], [toX, toY]) {
  const [across, down] = [Math.abs(toX - x), Math.abs(toY - y)];
  const cells = [];
  for (let [i, j] = [0, 0]; i < across || j < down; ) {
    if ((i + 0.5) * down < (j + 0.5) * across) i += 1;
    else j += 1;
    cells.push([x + i * Math.sign(toX - x), y + j * Math.sign(toY - y)]);
  }
  return cells;
}
