// @ts-check
// The cards that show a version's points, and a final mark.

import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { facts, panel } from "../parts/widgets.js";
import { counted, number } from "../parts/words.js";
import { pageButton } from "./viewers.js";
import { localTime, pointsWords, signed } from "./wording.js";

/** @import { FinalMark, HandedIn, Homework, OwnWork, PartPoints, Whose } from "./shapes.js" */

/** @param {HandedIn} version */
export const isUnderWay = ({ state }) => state === "waiting" || state === "marking";

/**
 * @param {HandedIn} version
 * @param {Homework} homework
 * @param {...Node} actions
 */
export function pointsCard(version, homework, ...actions) {
  const { at, late, penalty, problem, doubts, parts } = version;
  const cost = penalty ? `, which costs ${counted(penalty, "point")}` : "";
  const lateness = late ? ` It is late${cost}.` : "";
  const lead = isUnderWay(version) ? "p.lead.busy" : "p.lead";
  return panel(
    "report.earned",
    `Public points of version ${version.version}`,
    h(".title", h(lead, { role: "status" }, pointsWords(version, homework)), actions),
    h("p.small", `Handed in for ${homework.title}: ${localTime(at)}.${lateness}`),
    problem ? h("pre.fault", problem) : partsList(parts),
    doubts.map((doubt) => h("p.small", `In the hand-in: ${doubt}`)),
  );
}

/**
 * @param {OwnWork} work
 * @param {FinalMark} marks
 * @param {Whose} whose
 */
export function markCard(work, marks, whose) {
  const { mark, version, penalty, adjust, overridden, comment, problem, parts } = marks;
  const total = mark === null ? "No mark" : `${number(mark)} out of ${number(work.out_of)}`;
  const isReckoned = mark !== null && !overridden;
  const reckoning = [
    version && ["Version that counts", version],
    penalty && isReckoned && ["Penalty for lateness", signed(-penalty)],
    adjust && isReckoned && ["Teacher's adjustment", signed(adjust)],
  ];
  return panel(
    "report.earned",
    "Mark",
    h(".title", h("p.lead", total), pageButton(whose)),
    overridden && h("p.small", "The teacher has set this mark."),
    comment && h("blockquote", { "aria-label": "Teacher's comment" }, comment),
    problem ? h("pre.fault", problem) : partsList(parts),
    facts(reckoning.filter(Boolean)),
  );
}

/** @param {PartPoints[]} parts */
const partsList = (parts) =>
  h(
    "ol",
    { "aria-label": "Parts" },
    parts.map((part) => partRow(part, part.notes ?? [])),
  );

/**
 * @param {{name: string, points: ?number, out_of: number, task?: string}} part
 * @param {unknown[]} notes Why it lost points, if it did.
 * @param {unknown} [action]
 */
export function partRow({ name, points, out_of, task }, notes, action) {
  const isFull = points === out_of;
  return h(
    isFull ? "li.full" : "li",
    h("b.points", icon(isFull ? "tick" : "cross"), `${points ?? "–"} of ${out_of}`),
    h(
      "div",
      h("b", name),
      task && ` · ${task}`,
      !isFull && notes.map((note) => h("p.small", note)),
    ),
    action,
  );
}
