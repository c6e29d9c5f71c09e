// What a miner has drawn on the maze. Each colour has a mark of its own, since colour alone will not do.

import { h, svg } from "../parts/dom.js";
import { drawText } from "../parts/labels.js";
import { colour } from "../parts/theme.js";
import { counted, number } from "../parts/words.js";
import { sprite } from "./sprites.js";

/** Outlines on a 10 by 10 grid. */
export const MARKS = {
  red: "M2.4.4L5 3 7.6.4l2 2L7 5l2.6 2.6-2 2L5 7 2.4 9.6l-2-2L3 5 .4 2.4z",
  green: "M5 1a4 4 0 1 0 .01 0z",
  blue: "M1.3 1.3h7.4v7.4H1.3z",
  yellow: "M5 .6L9.6 9H.4z",
  orange: "M5 .3L9.7 5 5 9.7.3 5z",
  purple: "M3.5.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
  grey: "M.5 3.4h9v3.2h-9z",
  white: "M.4 1h9.2L5 9.4z",
};
// Below these sizes of a cell, in CSS pixels, there is no room for a mark, or for text.
const MARKED = 7;
const LETTERED = 12;

const inkOf = (name) => colour(`drawn-${name}`);

const tile = (name, size) =>
  sprite(`drawn ${name}`, size, (pen) => {
    const marked = size >= MARKED * devicePixelRatio;
    Object.assign(pen, { fillStyle: inkOf(name), globalAlpha: marked ? 0.34 : 0.8 });
    pen.fillRect(0, 0, size, size);
    if (!marked) return;
    // In the corner, so that a diamond or a text shows beside it.
    const side = Math.max(size * 0.34, 5 * devicePixelRatio);
    pen.translate(size * 0.05, size * 0.05);
    pen.scale(side / 10, side / 10);
    Object.assign(pen, { globalAlpha: 1, strokeStyle: colour("coal"), lineWidth: 0.9 });
    pen.fill(new Path2D(MARKS[name]));
    pen.stroke(new Path2D(MARKS[name]));
  });

/** Draws the cells and the path. */
export function drawDrawing(viewport, { cells, path }) {
  const { air: pen, camera, em } = viewport;
  const size = Math.ceil(camera.scale);
  const tiles = Object.fromEntries(Object.keys(MARKS).map((name) => [name, tile(name, size)]));
  const texts = [];
  for (const [column, row, name, text] of cells) {
    const [x, y] = camera.toScreen(column, row).map(Math.round);
    if (x < -size || y < -size || x > camera.width || y > camera.height) continue;
    pen.drawImage(tiles[name], x, y);
    if (text) texts.push([text, x + size / 2, y + size * 0.6]);
  }
  drawRoute(viewport, path, colour("chalk"));
  if (size < LETTERED * devicePixelRatio) return;
  for (const [text, x, y] of texts) {
    const height = Math.min(size * Math.min(0.6, 1.9 / text.length), em * 1.3);
    drawText(pen, text, x, y, height, colour("chalk"), size * 0.95, colour("coal"));
  }
}

/** A line through the cells, with an arrow at its end. */
export function drawRoute({ air: pen, camera, em }, path, ink) {
  if (!path.length) return;
  const points = path.map(([x, y]) => camera.toScreen(x + 0.5, y + 0.5));
  const width = Math.min(Math.max(camera.scale * 0.09, em * 0.09), em * 0.3);
  const [[x, y], before] = [points.at(-1), points.at(-2)];
  pen.save();
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  if (before) {
    const back = Math.atan2(before[1] - y, before[0] - x);
    for (const angle of [back - 0.6, back + 0.6]) {
      pen.moveTo(x + Math.cos(angle) * width * 3.5, y + Math.sin(angle) * width * 3.5);
      pen.lineTo(x, y);
    }
  } else {
    pen.arc(x, y, width / 2, 0, 2 * Math.PI);
  }
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });
  Object.assign(pen, { strokeStyle: colour("coal"), lineWidth: width * 1.9 }).stroke();
  Object.assign(pen, { strokeStyle: ink, lineWidth: width }).stroke();
  pen.restore();
}

/** The drawing in words, as list items: each colour with its mark, and where the path leads. */
export function legendOf({ cells, path }) {
  const byColour = Object.groupBy(cells, (cell) => cell[2]);
  const entry = (name) =>
    h(
      "li",
      svg("svg.mark", { viewBox: "0 0 10 10", fill: inkOf(name) }, svg("path", { d: MARKS[name] })),
      `${number(byColour[name].length)} ${name}`,
    );
  return [
    Object.keys(MARKS)
      .filter((name) => name in byColour)
      .map(entry),
    path.length > 0 &&
      h("li", `→ a path of ${counted(path.length, "cell")} to (${path.at(-1).join(", ")})`),
  ];
}
