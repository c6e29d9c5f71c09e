// A maze that is being drawn: {name, hammers, chisels, rows, starts}. A change makes a new one.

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

/** The store and the exit are moved, not copied, and nothing paints over them. */
export function painted(draft, places, cell) {
  const rows = [...draft.rows];
  const put = (x, y, what) => {
    rows[y] = rows[y].slice(0, x) + what + rows[y].slice(x + 1);
  };
  for (const [x, y] of places) {
    if (!rows[y]?.[x] || LANDMARKS.includes(rows[y][x])) continue;
    const old = LANDMARKS.includes(cell) ? rows.findIndex((row) => row.includes(cell)) : -1;
    if (old >= 0) put(rows[old].indexOf(cell), old, cell === "E" ? "#" : ".");
    put(x, y, cell);
  }
  return withRows(draft, rows);
}

/** Adds a start point, turns the one that is there, or after a full turn takes it away. */
export function withStartTurned(draft, x, y) {
  if (draft.rows[y]?.[x] !== ".") return draft;
  const old = draft.starts.find((start) => start.x === x && start.y === y);
  if (!old) return { ...draft, starts: [...draft.starts, { x, y, facing: FACINGS[0] }] };
  const facing = FACINGS[FACINGS.indexOf(old.facing) + 1];
  const starts = draft.starts.map((start) => (start === old ? { x, y, facing } : start));
  return { ...draft, starts: starts.filter((start) => start.facing !== undefined) };
}

/** It grows or shrinks at the right and the bottom. What is new is rock. */
export function resized(draft, width, height) {
  const row = (_, y) => (draft.rows[y] ?? "").slice(0, width).padEnd(width, "#");
  return withRows(draft, Array.from({ length: height }, row));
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
