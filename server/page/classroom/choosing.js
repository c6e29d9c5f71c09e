// @ts-check
// Which assignment is offered first.

/** @import { Homework, OwnWork } from "./shapes.js" */

/** @param {Homework} homework */
export const isOverdue = ({ due }) => due !== null && Date.parse(due) < Date.now();

/**
 * Returns the open one that is due nearest to now, or else the last.
 * @template {Homework} Work
 * @param {Work[]} works
 * @returns {Work | undefined}
 */
export function mostPressing(works) {
  /** @param {Work} work */
  const distance = ({ due }) => (due ? Math.abs(Date.parse(due) - Date.now()) : Number.MAX_VALUE);
  const open = works.filter((work) => !work.released);
  return open.sort((a, b) => distance(a) - distance(b))[0] ?? works.at(-1);
}

/**
 * Passes over one that is handed in and past due, where a new version could only make it late.
 * @param {OwnWork[]} works
 */
export function nextToDo(works) {
  const toDo = works.filter((work) => work.open && !(isOverdue(work) && work.versions.length));
  return mostPressing(toDo.length ? toDo : works);
}
