// A maze that is being drawn: {name, hammers, chisels, rows, starts}. A change makes a new one.
// It may also remember what lies `under` the store and the exit, and the `whole` that it was cut from.

import { findCell } from "../mine/sprites.js";
import { FACINGS } from "../wire/view.js";

export const MAX_SIDE = 1024;
export const MAX_TOOLS = 1024;
const LANDMARKS = "SE";

/** An empty hall, with the store in the middle and the exit in the east wall. */
export function blankDraft(width = 21, height = 13) {
  const wall = "#".repeat(width);
  const hall = Array(height - 2).fill(`#${".".repeat(width - 2)}#`);
  const draft = { name: "", hammers: 2, chisels: 2, rows: [wall, ...hall, wall], starts: [] };
  return painted(painted(draft, [[width >> 1, height >> 1]], "S"), [[width - 1, height >> 1]], "E");
}

export const draftOfSnapshot = ({ view: { settings, store, rows }, starts }) => ({
  name: settings.maze,
  hammers: store.hammers,
  chisels: store.chisels,
  rows,
  starts,
});

/** What the store or the exit would leave in its cell. One that was never moved is guessed at. */
function beneath({ rows, under }, landmark, x, y) {
  const inWall = x === 0 || y === 0 || x === rows[0].length - 1 || y === rows.length - 1;
  return under?.[landmark] ?? (inWall ? "#" : ".");
}

/** The store and the exit are moved, not copied, and nothing paints over them. */
export function painted(draft, places, cell) {
  const [rows, under] = [[...draft.rows], { ...draft.under }];
  const put = (x, y, what) => {
    rows[y] = rows[y].slice(0, x) + what + rows[y].slice(x + 1);
  };
  for (const [x, y] of places) {
    if (!rows[y]?.[x] || LANDMARKS.includes(rows[y][x])) continue;
    if (LANDMARKS.includes(cell)) {
      const old = findCell(rows, cell);
      if (old) put(...old, beneath({ rows, under }, cell, ...old));
      under[cell] = rows[y][x];
    }
    put(x, y, cell);
  }
  return withRows({ ...draft, under }, rows);
}

export const startAt = (draft, x, y) =>
  draft.starts.find((start) => start.x === x && start.y === y);

/** Moves a start point to an empty cell that has none. Anywhere else it stays where it was. */
export function withStartMoved(draft, moved, x, y) {
  if (draft.rows[y]?.[x] !== "." || startAt(draft, x, y)) return draft;
  return {
    ...draft,
    starts: draft.starts.map((start) => (start === moved ? { ...start, x, y } : start)),
  };
}

/** Adds a start point, turns the one that is there, or after a full turn takes it away. */
export function withStartTurned(draft, x, y) {
  if (draft.rows[y]?.[x] !== ".") return draft;
  const old = startAt(draft, x, y);
  if (!old) return { ...draft, starts: [...draft.starts, { x, y, facing: FACINGS[0] }] };
  const facing = FACINGS[FACINGS.indexOf(old.facing) + 1];
  const starts = draft.starts.map((start) => (start === old ? { x, y, facing } : start));
  return { ...draft, starts: starts.filter((start) => start.facing !== undefined) };
}

/** It grows or shrinks at the right and the bottom. What was cut off comes back; the rest is rock. */
export function resized(draft, width, height) {
  const whole = uncut(draft);
  const row = (_, y) => (whole.rows[y] ?? "").slice(0, width).padEnd(width, "#");
  return withRows({ ...draft, whole, starts: whole.starts }, Array.from({ length: height }, row));
}

/** {rows, starts}: the draft, laid over what it was cut from. */
function uncut({ rows, starts, whole = { rows: [], starts: [] } }) {
  const [width, height] = [rows[0].length, rows.length];
  const offcuts = [...whole.rows];
  for (const landmark of LANDMARKS) {
    // One that has been placed anew must not come back as well.
    const old = findCell(rows, landmark) && findCell(offcuts, landmark);
    if (old) offcuts[old[1]] = offcuts[old[1]].replace(landmark, beneath(whole, landmark, ...old));
  }
  const widest = Math.max(width, offcuts[0]?.length ?? 0);
  const row = (_, y) => {
    const kept = rows[y] ?? "";
    return (kept + (offcuts[y] ?? "").slice(kept.length)).padEnd(widest, "#");
  };
  return {
    rows: Array.from({ length: Math.max(height, offcuts.length) }, row),
    starts: [...starts, ...whole.starts.filter(({ x, y }) => x >= width || y >= height)],
  };
}

function withRows(draft, rows) {
  return { ...draft, rows, starts: draft.starts.filter(({ x, y }) => rows[y]?.[x] === ".") };
}

export const isSame = (a, b) =>
  ["name", "hammers", "chisels"].every((key) => a[key] === b[key]) &&
  a.rows.length === b.rows.length &&
  a.rows.every((row, y) => row === b.rows[y]) &&
  JSON.stringify(a.starts) === JSON.stringify(b.starts);

/** The maze format, laid out as mine-maze writes it. */
export function xmlOf({ name, hammers, chisels, rows, starts }) {
  const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  const tidy = name
    .replace(/[\p{Cc}\p{Cs}\p{Cn}]/gu, "")
    .replace(/[&<>"]/g, (char) => entities[char]);
  const named = tidy && ` name="${tidy}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<maze version="1"${named} width="${rows[0].length}" height="${rows.length}">`,
    `  <tools hammers="${hammers}" chisels="${chisels}"/>`,
    ...rows.map((row) => `  <row>${row}</row>`),
    ...starts.map(
      ({ x, y, facing }) => `  <start x="${x}" y="${y}"${facing ? ` facing="${facing}"` : ""}/>`,
    ),
    "</maze>\n",
  ].join("\n");
}
