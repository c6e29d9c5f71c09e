// How a diamond, a miner, the store and the exit look.

import { drawIcon } from "../parts/icons.js";
import { drawDisc, drawText } from "../parts/labels.js";
import { colour, theme } from "../parts/theme.js";

const MOST_SPRITES = 500;
const sprites = new Map();
theme.addEventListener("change", () => sprites.clear());

/** A square picture that is drawn once and then copied. */
export function sprite(name, size, draw) {
  const key = `${name} ${size}`;
  if (!sprites.has(key)) {
    if (sprites.size > MOST_SPRITES) sprites.clear();
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    draw(canvas.getContext("2d"));
    sprites.set(key, canvas);
  }
  return sprites.get(key);
}

const GEM = "M7 4.5h10l5 6-10 11-10-11z";
const GEM_FACETS = [
  ["gem", GEM],
  ["gem-light", "M7 4.5h5l-3.5 6H2zM12 4.5h5l-1.5 6z"],
  ["gem-dark", "M15.5 10.5H22l-10 11z"],
  ["gem-light", "M8.5 10.5H12v11z"],
];

export const gemSprite = (size) =>
  sprite("gem", size, (pen) => {
    pen.scale(size / 24, size / 24);
    for (const [name, outline] of GEM_FACETS) {
      pen.fillStyle = colour(name);
      pen.fill(new Path2D(outline));
    }
    Object.assign(pen, { strokeStyle: colour("gem-rim"), lineWidth: 1.4, lineJoin: "round" });
    pen.stroke(new Path2D(GEM));
  });

/** A drop that points where the miner faces. `turns` is in quarters, clockwise from north. */
export function drawHelmet(pen, x, y, radius, turns, fill) {
  const angle = ((turns - 1) * Math.PI) / 2;
  pen.beginPath();
  pen.arc(x, y, radius, angle + 0.85, angle - 0.85);
  pen.lineTo(x + Math.cos(angle) * radius * 1.55, y + Math.sin(angle) * radius * 1.55);
  pen.closePath();
  Object.assign(pen, { fillStyle: fill, strokeStyle: colour("coal"), lineJoin: "round" });
  pen.lineWidth = Math.max(radius / 7, 1);
  pen.fill();
  pen.stroke();
}

/** A miner too far off for letters and tools. Hundreds of these cost little. */
export function drawFarMiner(pen, x, y, radius, turns, hue) {
  const [half, quarter] = [Math.ceil(radius * 1.8), ((Math.round(turns) % 4) + 4) % 4];
  const picture = sprite(hue + quarter, half * 2, (small) =>
    drawHelmet(small, half, half, radius, quarter, colour(hue)),
  );
  pen.drawImage(picture, Math.round(x - half), Math.round(y - half));
}

/** One that shares its cell has no beam and no tools, which would hide its neighbours. */
export function drawMiner(pen, x, y, radius, { turns, size, miner }, { letters, hue }) {
  const [angle, alone] = [((turns - 1) * Math.PI) / 2, size === 1];
  if (alone) {
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, radius * 2.9, angle - 0.42, angle + 0.42);
    pen.fillStyle = colour("beam");
    pen.fill();
  }
  drawHelmet(pen, x, y, radius, turns, colour(hue));
  drawText(
    pen,
    letters,
    x,
    y,
    radius * (letters.length > 1 ? 1 : 1.3),
    colour("coal"),
    radius * 1.7,
  );
  if (!alone) return;
  drawTool(pen, "hammer", miner.hammer, x - radius * 0.95, y + radius * 0.85, radius * 0.56);
  drawTool(pen, "chisel", miner.chisel, x + radius * 0.95, y + radius * 0.85, radius * 0.56);
}

function drawTool(pen, tool, uses, x, y, radius) {
  if (uses === null) return;
  drawDisc(pen, x, y, radius, colour(uses ? "chalk" : "broken"), colour("coal"));
  drawIcon(pen, uses ? tool : "cross", x, y, radius * 1.45, colour(uses ? "coal" : "chalk"), 3);
}

/** The store or the exit, in the cell (column, row), and never too small to find. */
export function drawLandmark({ air: pen, camera, em }, name, column, row) {
  const [x, y] = camera.toScreen(column + 0.5, row + 0.5);
  const size = Math.max(camera.scale * 1.04, em * 1.1);
  pen.beginPath();
  pen.roundRect(x - size / 2, y - size / 2, size, size, size * 0.24);
  Object.assign(pen, {
    fillStyle: colour(name),
    strokeStyle: colour("coal"),
    lineWidth: size / 16,
  });
  pen.fill();
  pen.stroke();
  drawIcon(pen, name, x, y, size * 0.72, colour("coal"), 2.6);
}

/** The [x, y] of the first such cell, if there is one. */
export function findCell(rows, cell) {
  const y = rows.findIndex((row) => row.includes(cell));
  return y < 0 ? null : [rows[y].indexOf(cell), y];
}
