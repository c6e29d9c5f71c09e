// Every picture on the page, as strokes on a 24 by 24 grid. Buttons and canvases share them.

import { svg } from "./dom.js";

const STROKES = {
  diamond: "M7 4h10l5 6-10 11L2 10zM2 10h20M8.5 10L12 21l3.5-11L12 4z",
  hammer: "M3.5 20.5L14 10M9.5 6.5l4-4 8 8-4 4z",
  chisel: "M7 2.5h10M9 2.5V9h6V2.5M10 9v12.5l4-3.5V9",
  speech: "M4 4h16v12h-9l-4 4v-4H4zM8 10h8",
  mending: "M20 13a8 8 0 1 1-2.5-6.8L20 8.5M20 3.5v5h-5",
  store: "M3 11l9-8 9 8M5 10v10h14V10M10 20v-6h4v6",
  exit: "M10 4H4v16h6M9 12h12M16 7l5 5-5 5",
  miner: "M2.5 18.5h19M4.5 18v-4a7.5 7.5 0 0 1 15 0v4M12 4.5v3M12 11a2 2 0 1 0 .01 0",
  rock: "M3 19l2-9 6-6 8 4 2 11zM11 4l1 8 9 7M12 12l-9 7",
  floor: "M4 20v-8a8 8 0 0 1 16 0v8M2 20h20",
  start: "M6 21V3M6 4h13l-3 4.5 3 4.5H6",
  wumpus:
    "M5 9L3.5 3 9 6h6l5.5-3L19 9c2.5 7-1 12-7 12S2.5 16 5 9zM8 11l2 1M16 11l-2 1M8 16l2 1.5 2-1.5 2 1.5 2-1.5",
  bats: "M12 19c-1-3-3-4-5-3 0-3-2-4-5-3 0-4 2-6 5-7 0 2 1 4 3 4V7l2 1.5L14 7v3c2 0 3-2 3-4 3 1 5 3 5 7-3-1-5 0-5 3-2-1-4 0-5 3z",
  pit: "M2 16a10 4.5 0 0 0 20 0c0-1.5-2-3-5-3.7M2 16c0-1.5 2-3 5-3.7M12 3v13M9 13l3 3 3-3",
  stench: "M6 21c-4-6 4-11 0-18M12 21c-4-6 4-11 0-18M18 21c-4-6 4-11 0-18",
  draft: "M3 8h9a2.5 2.5 0 1 0-2.5-2.5M2 12h16a3 3 0 1 0-3-3M4 16h10a2.5 2.5 0 1 1-2.5 2.5",
  grenade: "M11 8c-8 3-7 13.5 0 13.5S19 11 11 8zM9 8V4h4v4M13 4c5 0 7 4 7 9M5.5 15h11M11 11v10",
  walk: "M4 20l5-5H5V9l6 4 2-7 4 7 3-8M4 20h.01M16.5 6L20 4l1.5 3.5",
  book: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1zM12 6v14",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  play: "M7 4l13 8-13 8z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  stop: "M6 6h12v12H6z",
  next: "M5 5l10 7-10 7zM19 5v14",
  previous: "M19 5L9 12l10 7zM5 5v14",
  waiting: "M6 3h12M6 21h12M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18",
  replay: "M4 12a8.5 8.5 0 1 0 3-6.5L3.5 8.5M3.5 3.5v5h5M11 9l4.5 3-4.5 3z",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  pan: "M12 2v20M2 12h20M9 5l3-3 3 3M9 19l3 3 3-3M5 9l-3 3 3 3M19 9l3 3-3 3",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  projector: "M3 4h18v12H3zM12 16v2l-4 3M12 18l4 3",
  theme: "M12 3a9 9 0 1 0 .01 0M12 3v18M12 8l5-3M12 13l8-5M12 18l9-5.5",
  key: "M8 11a4.5 4.5 0 1 0 .01 0M11.5 12L20 3.5M16.5 7l3 3",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  open: "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
  save: "M12 3v12M7 10l5 5 5-5M4 17v4h16v-4",
  settings: "M3 7h10M19 7h2M3 17h2M11 17h10M16 4.5a2.5 2.5 0 1 0 .01 0M8 14.5a2.5 2.5 0 1 0 .01 0",
  undo: "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-4",
  redo: "M16 4l5 5-5 5M21 9H9a5.5 5.5 0 0 0 0 11h4",
  copy: "M9 9h11v12H9zM5 15H4V3h11v2",
  cross: "M6 6l12 12M18 6L6 18",
  tick: "M4 13l5 5L20 6",
  warning: "M12 3l10 18H2zM12 10v5M12 18h.01",
};

const paths = new Map();

export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg(`svg.icon.icon-${name}`, attributes, svg("path", { d: STROKES[name] }));
}

/** Draws an icon on a canvas, centred on (x, y). */
export function drawIcon(pen, name, x, y, size, colour, weight = 2.2) {
  if (!paths.has(name)) paths.set(name, new Path2D(STROKES[name]));
  pen.save();
  pen.translate(x - size / 2, y - size / 2);
  pen.scale(size / 24, size / 24);
  Object.assign(pen, {
    strokeStyle: colour,
    lineWidth: weight,
    lineCap: "round",
    lineJoin: "round",
  });
  pen.stroke(paths.get(name));
  pen.restore();
}
