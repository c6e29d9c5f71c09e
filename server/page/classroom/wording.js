// @ts-check
// Times, points and an assignment's terms, as people read them.

import { counted, number } from "../parts/words.js";

/** @import { HandedIn, Homework } from "./shapes.js" */

/** @type {Intl.DateTimeFormatOptions} */
const MOMENT = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
const THIS_YEAR = new Intl.DateTimeFormat("en-GB", { ...MOMENT, weekday: "short" });
const OTHER_YEAR = new Intl.DateTimeFormat("en-GB", { ...MOMENT, year: "numeric" });
const RELATIVE = new Intl.RelativeTimeFormat("en");
const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/**
 * `Fri 1 Mar, 17:00`, in the reader's own time zone.
 * @param {string} time
 */
export function localTime(time) {
  const date = new Date(time);
  const isThisYear = date.getFullYear() === new Date().getFullYear();
  return (isThisYear ? THIS_YEAR : OTHER_YEAR).format(date);
}

/**
 * `in 3 days`, or `5 hours ago`. It never promises more time than there is.
 * @param {string} time
 */
function fromNow(time) {
  const ms = Date.parse(time) - Date.now();
  if (Math.abs(ms) >= 2 * DAY_MS) return RELATIVE.format(Math.trunc(ms / DAY_MS), "day");
  if (Math.abs(ms) >= 2 * HOUR_MS) return RELATIVE.format(Math.trunc(ms / HOUR_MS), "hour");
  return RELATIVE.format(Math.trunc(ms / MINUTE_MS), "minute");
}

/** @param {{due: ?string, extension?: boolean}} work */
export function dueWords({ due, extension }) {
  if (!due) return "No due date";
  return `${extension ? "Extended to" : "Due"} ${localTime(due)} (${fromNow(due)})`;
}

/** @param {Homework} homework */
export function termsWords({ out_of, hidden_points, keep, due, late_penalty }) {
  // Nothing is known of one whose file has never been read.
  if (!out_of) return "";
  const hidden = hidden_points ? `, with ${number(hidden_points)} in hidden parts` : "";
  const sentences = [
    `It is out of ${number(out_of)}${hidden}.`,
    `The ${keep === "best" ? "best" : "latest"} version counts.`,
    due && late_penalty && `Each late day begun costs ${counted(late_penalty, "point")}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * `+5`, or `−2.5`.
 * @param {number} points
 */
export const signed = (points) => `${points < 0 ? "−" : "+"}${number(Math.abs(points))}`;

/**
 * A version's points, or how far its marking has come.
 * @param {HandedIn} version
 * @param {Homework} homework
 */
export function pointsWords({ state, parts_played, mark, out_of }, { public_parts }) {
  if (state === "waiting") return "Waiting for its turn";
  if (state === "stalled") return "Kept, but it cannot be marked now";
  if (state === "marking") {
    const part = Math.min(parts_played + 1, public_parts);
    return part ? `Playing part ${part} of ${public_parts}` : "Being marked";
  }
  if (mark === null) return "It could not be played";
  return public_parts ? `${number(mark)} out of ${number(out_of)}` : "No part is public";
}
