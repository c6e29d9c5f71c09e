// @ts-check
// The Points tab: what Check finds, and what was handed in.

import { h, setText } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { button, panel, sign } from "../parts/widgets.js";
import { refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { causeOf } from "./advice.js";
import { handIn } from "./handing.js";
import { reportColumn, reportOn, resultCard } from "./outcome.js";
import { Pane } from "./pane.js";
import { hintOf, playPart } from "./parts.js";
import { showReplay } from "./replaying.js";

/** @import { Bench } from "./bench.js" */
/** @import { Game } from "./game.js" */
/** @import { Hunts } from "./hunts.js" */
/** @import { Bot, Part } from "./shapes.js" */

const WELCOME = "Check plays the public parts of your assignment, or else all the lessons.";
const ONLY_A_GUIDE =
  "This was played in your browser, where a set may be in another order. Marking may differ.";

export class PointsPane extends Pane {
  #bench;

  /** @param {Bench} bench */
  constructor(bench) {
    super("Points");
    this.#bench = bench;
  }

  hearOfBot() {
    this.show(() => sign("tick", "Check your bot", WELCOME));
  }

  check() {
    return this.#bench.do(this, (bot, signal) => this.#checkHere(bot, signal));
  }

  async handIn() {
    const { desk } = this.#bench;
    const makeCard = await handIn(desk.zip(), desk.bot);
    if (!makeCard) return;
    this.show(makeCard);
    this.#bench.turnTo(this);
    this.reveal();
  }

  /**
   * Plays each part in the browser, and adds a row for it.
   * @param {Bot} bot
   * @param {AbortSignal} signal
   */
  async #checkHere(bot, signal) {
    /** @type {{assignment: string | null, hidden_points: number, parts: Part[]}} */
    const { assignment, hidden_points, parts } = await server.ask("parts", { game: bot.game });
    const rows = h("ol", { "aria-label": "Parts" });
    const total = h("p.lead", { role: "status" });
    const card = panel("report", assignment ?? "Skills", total, h("p.small", ONLY_A_GUIDE), rows);
    this.show(() => card);
    this.reveal();
    let earned = 0;
    // As with check-bot, no skill is tried after a basic one in which the bot broke down.
    let isHopeless = false;
    for (const part of parts) {
      if (isHopeless) {
        rows.append(partRow(part, null, ["It was not tried."]));
        continue;
      }
      setText(total, `Playing ${part.name}…`);
      try {
        const { points, reason, worst } = await playPart(this.#bench, bot, part, signal);
        if (points === null) throw worst.fault;
        if (worst.fault) this.#bench.desk.showFault(worst);
        earned += points;
        isHopeless = Boolean(worst.fault && part.lesson?.basic) && points < part.out_of;
        const cause = causeOf(worst)?.text;
        const notes = worst.hasBegun ? [[reason, " ", cause], hintOf(part, bot.language)] : [cause];
        const see = button("See it", "replay", () => this.#see(part, worst, card));
        rows.append(partRow(part, points, notes, worst.hasBegun && see));
      } catch (error) {
        return setText(total, `It did not get through ${part.name}. ${refusalOf(error).message}`);
      }
    }
    const outOf = parts.reduce((all, part) => all + part.out_of, 0);
    const sum = `${rounded(earned)} out of ${rounded(outOf)}`;
    const hidden = hidden_points ? ` Hidden parts can add ${hidden_points}.` : "";
    setText(total, assignment ? `In this browser: ${sum}.${hidden}` : `Passed ${sum}.`);
  }

  /**
   * @param {Part} part
   * @param {Game | Hunts} play
   * @param {Element} card
   */
  #see(part, play, card) {
    const back = () => button("Back", "tick", () => this.show(() => card));
    showReplay(this, this.#bench.desk, play, (goTo) =>
      resultCard(reportColumn(part.name, reportOn(play), goTo, back())),
    );
  }
}

/** @param {number} points */
const rounded = (points) => Math.round(100 * points) / 100;

/**
 * @param {{name: string, out_of: number, lesson?: unknown, task?: string}} part
 * @param {number | null} points
 * @param {unknown[]} notes Why it lost points, if it did.
 * @param {unknown} [action]
 */
export function partRow({ name, out_of, lesson, task }, points, notes, action) {
  const isFull = points === out_of;
  return h(
    isFull ? "li.full" : "li",
    h("b.points", icon(isFull ? "tick" : "cross"), `${points ?? "–"} of ${out_of}`),
    h(
      "div",
      h("b", name),
      (lesson || isFull) && task && ` · ${task}`,
      !isFull && notes.map((note) => h("p.small", note)),
    ),
    action,
  );
}
