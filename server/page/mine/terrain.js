// Paints the rock, the tunnels and the diamonds. After a change it paints only the cells changed.

import { colour } from "../parts/theme.js";
import { gemSprite } from "./sprites.js";

// Below these sizes of a cell, in CSS pixels, there is no room for carving, or for gems.
const CARVED = 11;
const GEMS = 5;
const MOST_REPAIRS = 400;

export class Terrain {
  #viewport;
  #rows = [];

  constructor(viewport) {
    this.#viewport = viewport;
  }

  /** Returns the cells that it repaired: none if it painted everything. */
  paint(rows, stale) {
    const { camera } = this.#viewport;
    const changed = stale ? null : changedCells(this.#rows, rows);
    this.#rows = rows;
    if (changed) {
      // A cell's neighbours change their corners and shadows with it.
      for (const [x, y] of changed) this.#paintArea(x - 1, y - 1, x + 2, y + 2);
    } else {
      const [left, top] = camera.toWorld(0, 0).map(Math.floor);
      const [right, bottom] = camera.toWorld(camera.width, camera.height).map(Math.ceil);
      this.#paintArea(left, top, right, bottom);
    }
    return changed ?? [];
  }

  #paintArea(left, top, right, bottom) {
    const { camera, ground: pen } = this.#viewport;
    const rows = this.#rows;
    const grid = {
      // Whole pixels, or seams would show between cells.
      x: (column) => Math.round(camera.left + column * camera.scale),
      y: (row) => Math.round(camera.top + row * camera.scale),
      isOpen: (x, y) => (rows[y]?.[x] ?? "#") !== "#",
      size: camera.scale,
      rows,
      left: Math.max(left - 1, 0),
      top: Math.max(top - 1, 0),
      right: Math.min(right + 1, rows[0].length),
      bottom: Math.min(bottom + 1, rows.length),
    };
    pen.save();
    pen.beginPath();
    pen.rect(grid.x(left), grid.y(top), grid.x(right) - grid.x(left), grid.y(bottom) - grid.y(top));
    pen.clip();
    pen.fillStyle = colour("rock");
    pen.fill();
    if (grid.size >= CARVED * devicePixelRatio) {
      paintFlecks(pen, grid, left, top, right, bottom);
      carveTunnels(pen, grid);
    } else {
      pen.fillStyle = colour("floor");
      eachRun(grid, /[^#]+/g, (from, to, y) => pen.fillRect(...boxOf(grid, from, to, y)));
    }
    paintDiamonds(pen, grid);
    pen.restore();
  }
}

/** The cells that differ, or null if painting everything is quicker. */
function changedCells(before, rows) {
  if (before === rows) return [];
  if (before.length !== rows.length || before[0].length !== rows[0].length) return null;
  const cells = [];
  for (const [y, row] of rows.entries()) {
    if (row === before[y]) continue;
    for (let x = 0; x < row.length; x++) if (row[x] !== before[y][x]) cells.push([x, y]);
    if (cells.length > MOST_REPAIRS) return null;
  }
  return cells;
}

function eachRun({ rows, left, top, right, bottom }, pattern, visit) {
  if (right <= left) return;
  for (let y = top; y < bottom; y++) {
    for (const run of rows[y].slice(left, right).matchAll(pattern)) {
      visit(left + run.index, left + run.index + run[0].length, y);
    }
  }
}

function boxOf({ x, y }, from, to, row) {
  return [x(from), y(row), x(to) - x(from), y(row + 1) - y(row)];
}

/** Rounded tunnels, with the face of the rock showing along their north walls. */
function carveTunnels(pen, grid) {
  const { isOpen, size } = grid;
  const [tunnels, radius] = [new Path2D(), Math.round(size * 0.28)];
  eachRun(grid, /[^#]+/g, (from, to, y) => {
    const corner = (x, beside) => (isOpen(x, beside) ? 0 : radius);
    const radii = [from, to - 1, to - 1, from].map((x, i) => corner(x, i < 2 ? y - 1 : y + 1));
    tunnels.roundRect(...boxOf(grid, from, to, y), radii);
    for (const dy of [-1, 1]) {
      const edge = grid.y(dy < 0 ? y : y + 1);
      if (isOpen(from, y + dy) && isOpen(from - 1, y + dy)) {
        chipCorner(tunnels, grid.x(from), edge, -radius, -dy * radius);
      }
      if (isOpen(to - 1, y + dy) && isOpen(to, y + dy)) {
        chipCorner(tunnels, grid.x(to), edge, radius, -dy * radius);
      }
    }
  });
  pen.save();
  pen.clip(tunnels);
  pen.fillStyle = colour("wall");
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.translate(0, Math.round(size * 0.2));
  pen.fillStyle = colour("floor");
  pen.fill(tunnels);
  pen.restore();
}

/** Rounds the corner at (x, y) of a rock that lies towards (dx, dy). */
function chipCorner(path, x, y, dx, dy) {
  path.moveTo(x, y);
  path.lineTo(x + dx, y);
  path.quadraticCurveTo(x, y, x, y + dy);
  path.closePath();
}

function paintFlecks(pen, { x, y, size }, left, top, right, bottom) {
  pen.fillStyle = colour("fleck");
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const mixed = Math.imul(column * 7919 + row * 104729 + 13, 0x9e3779b1);
      const grain = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8;
      if (grain % 4) continue;
      const part = (shift) => ((grain >> shift) & 15) / 15;
      const [across, down, length] = [part(4) * 0.4, 0.1 + part(8) * 0.7, 0.2 + part(12) * 0.4];
      const box = [x(column) + across * size, y(row) + down * size, length * size, size * 0.09];
      pen.fillRect(...box.map(Math.round));
    }
  }
}

function paintDiamonds(pen, grid) {
  if (grid.size < GEMS * devicePixelRatio) {
    pen.fillStyle = colour("gem-far");
    eachRun(grid, /\*+/g, (from, to, y) => pen.fillRect(...boxOf(grid, from, to, y)));
    return;
  }
  const gem = gemSprite(Math.floor(grid.size));
  eachRun(grid, /\*/g, (x, _, y) => pen.drawImage(gem, grid.x(x), grid.y(y)));
}
