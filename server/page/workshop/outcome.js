// @ts-check
// The card with a Run's result and its advice, beside those of the Run before.

import { whyButton } from "../mine/explanation.js";
import { h } from "../parts/dom.js";
import { button } from "../parts/widgets.js";
import { adviceOn, summaryOf } from "./advice.js";
import { Game } from "./game.js";
import { showReplay } from "./replaying.js";
import { keepVersion, lastRun } from "./versions.js";

/** @import { Desk } from "./desk.js" */
/** @import { Hunts } from "./hunts.js" */
/** @import { Pane } from "./pane.js" */
/** @import { GoTo } from "./replaying.js" */
/** @import { Advice, Score, Version } from "./shapes.js" */

/** @typedef {{headline: string, details: string, advice: Advice[]}} Report */

/**
 * @param {Game | Hunts} play
 * @returns {Report}
 */
export const reportOn = (play) => ({ ...summaryOf(play), advice: adviceOn(play) });

/**
 * Keeps a Run's code as a version with its score, and shows how it went.
 * @param {Pane} pane
 * @param {Desk} desk
 * @param {Game | Hunts} play
 * @param {string} task
 * @param {Report} report
 * @param {(earlier?: Version) => unknown} actionsOf Gets the version of the last Run, if another.
 */
export function showRun(pane, desk, play, task, report, actionsOf) {
  const last = lastRun(play.bot, task);
  const advice = report.advice.map(({ text }) => text);
  const number = keepVersion(play.bot, { ...report, task, advice, at: Date.now() });
  const earlier = last?.version.number === number ? undefined : last?.version;
  showReplay(pane, desk, play, (goTo) =>
    resultCard(
      reportColumn(`This run · version ${number}`, report, goTo, actionsOf(earlier)),
      last && lastColumn(last.version, last.score, task, advice[0]),
    ),
  );
}

/** @param {unknown[]} columns */
export const resultCard = (...columns) => h(".runs", { "aria-live": "polite" }, columns);

/**
 * @param {string} label
 * @param {Report} report
 * @param {GoTo} goTo
 * @param {unknown} actions
 */
export function reportColumn(label, { headline, details, advice }, goTo, actions) {
  /** @param {Advice} one */
  const row = ({ text, place }) =>
    h("li", text, " ", place && button("Show me", null, () => goTo(place), "inline"));
  return h(
    "section.panel.result",
    { "aria-label": "Result" },
    h(".title", h("small", label), h(".actions", actions)),
    h("p", h("b.headline", headline), " ", h("small", details)),
    advice.length > 0 && h("ol.advice", { "aria-label": "Advice" }, advice.map(row)),
  );
}

/** @param {Game | Hunts} play */
export function whyButtonOf(play) {
  if (!(play instanceof Game && play.explanation) || play.fault) return null;
  const advice = adviceOn(play).map(({ text }) => text);
  /** @param {{team: string}} team */
  const reworded = (team) => (team.team === play.team ? { ...team, advice } : team);
  const teams = play.explanation.teams.map(reworded);
  return whyButton(() => ({ teams }), /** @type {any} */ (() => play.team));
}

/**
 * @param {Version} version
 * @param {Score} score
 * @param {string} task This Run's.
 * @param {string} [advice] This Run's first.
 */
function lastColumn(version, score, task, advice) {
  return h(
    "section.panel.last",
    { "aria-label": "Last run" },
    h("small", `Last run · version ${version.number}`, score.task !== task && ` · ${score.task}`),
    h("b", score.headline),
    h("p.small", score.details),
    h(
      "p.small",
      score.advice[0] === advice ? advice && "The advice was the same." : score.advice[0],
    ),
  );
}
