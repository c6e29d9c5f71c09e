// Whether what a recording holds can be drawn. Fields that a later release may add are ignored.

import { MARKS } from "../mine/drawing.js";
import { FACINGS } from "../wire/view.js";

// What the header gives, and no patch may change.
const FIXED = [
  "match",
  "title",
  "game",
  "round",
  "settings",
  "notice",
  "totals",
  "team_order",
  "gone",
];
const SHAPE = ["width", "height", "rows"];
const FIXED_IN_MINER = ["name", "team", "drawing"];

const each = (list, test) => Array.isArray(list) && list.every(test);
const isText = (value) => typeof value === "string";
const isCount = (value) => Number.isInteger(value) && value >= 0;
const hasCounts = (row, ...names) => names.every((name) => isCount(row?.[name]));
const hasNone = (fields, names) => !names.some((name) => Object.hasOwn(fields, name));
const isTeam = (team) =>
  isText(team?.team) &&
  hasCounts(team, "mined", "carried_out", "out") &&
  isText(team.forfeit ?? "");

const isWholeMiner = (miner) =>
  hasCounts(miner, "player", "x", "y", "diamonds") &&
  isText(miner.name) &&
  (miner.team === null || isText(miner.team)) &&
  FACINGS.includes(miner.facing) &&
  hasNone(miner, ["drawing"]);

const isResult = (result) =>
  hasCounts(result, "diamonds", "mined", "carried_out", "out", "elapsed_ms") &&
  each(result.winners, isText) &&
  each(result.miners, isWholeMiner) &&
  (result.winning_teams === undefined ||
    (each(result.winning_teams, isText) && each(result.teams, isTeam)));

export const isSoundView = (view) =>
  Boolean(view?.settings && view.store && view.state) &&
  hasCounts(view, "duration_ms", "ms_left", "step_delay_ms") &&
  view.width > 0 &&
  view.height > 0 &&
  view.rows?.length === view.height &&
  each(view.rows, (row) => isText(row) && row.length === view.width) &&
  each(view.miners, isWholeMiner) &&
  each(view.totals ?? [], isTeam) &&
  each(view.team_order ?? [], isText) &&
  fieldsCheck(view)(view);

/** A test for the records that follow a header with this view. */
export function recordCheck(view) {
  const areSound = fieldsCheck(view);
  const isStep = (step) =>
    isText(step?.request?.op) &&
    hasCounts(step.reply, "x", "y") &&
    FACINGS.includes(step.reply.facing);
  const isPatch = (patch) =>
    patch?.constructor === Object &&
    areSound(patch) &&
    hasNone(patch, FIXED) &&
    hasNone(patch, SHAPE) &&
    each(patch.miners ?? [], (change) => hasNone(change, FIXED_IN_MINER));
  return (record) =>
    isCount(record?.t) && each(record.steps ?? [], isStep) && isPatch(record.patch);
}

/** A test of the fields that a view and a patch have in common. */
function fieldsCheck({ width, height, miners }) {
  const players = new Set(miners.map((miner) => miner.player));
  const isInside = (x, y) => isCount(x) && isCount(y) && x < width && y < height;
  const isPlace = (place) => Array.isArray(place) && isInside(...place);
  const isDrawn = (cell) =>
    isPlace(cell) && (cell[2] === null || Object.hasOwn(MARKS, cell[2])) && isText(cell[3] ?? "");
  const isMiner = ({ player, x = 0, y = 0, diamonds = 0, facing = "north", say, draw }) =>
    players.has(player) &&
    isInside(x, y) &&
    isCount(diamonds) &&
    FACINGS.includes(facing) &&
    isText(say ?? "") &&
    each(draw?.cells ?? [], isDrawn) &&
    each(draw?.path ?? [], isPlace);
  const isShelf = (shelf) => hasCounts(shelf, "hammers", "chisels", "mending");
  const tests = {
    state: (state) => ["waiting", "running", "paused", "over"].includes(state),
    duration_ms: isCount,
    ms_left: isCount,
    step_delay_ms: isCount,
    store: (store) => isShelf(store) && isInside(store.x, store.y),
    shelves: (shelves) => each(shelves, isShelf),
    cells: (cells) => each(cells, (cell) => isPlace(cell) && cell[2] === "."),
    miners: (changes) => each(changes, (change) => change && isMiner(change)),
    result: (result) => result === null || isResult(result),
  };
  return (fields) =>
    Object.entries(fields).every(([key, value]) => !Object.hasOwn(tests, key) || tests[key](value));
}
