// @ts-check
// The Lessons tab: the skills in order, each with its maze, its task and its hint.

import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { button } from "../parts/widgets.js";
import { causeOf, summaryOf } from "./advice.js";
import { showRun } from "./outcome.js";
import { Pane } from "./pane.js";
import { hintOf, isPassed, playPart } from "./parts.js";

/** @import { Bench } from "./bench.js" */
/** @import { Part } from "./shapes.js" */

/** @type {Record<string, string>} */
const CELLS = { "#": "rock", "*": "diamond", S: "store", E: "exit" };
/** @type {Record<string, string>} */
const ARROWS = { "^": "↑", ">": "→", v: "↓", "<": "←" };
const LEGEND = "The arrow is your miner. It cannot see this picture, and finds out by trying.";

export class LessonsPane extends Pane {
  #bench;
  #all;
  /** @type {Part[]} */
  #lessons = [];
  #at = 0;
  #isHinted = false;

  /**
   * @param {Bench} bench
   * @param {Record<string, Part[]>} all The skills of each game.
   */
  constructor(bench, all) {
    super("Lessons");
    this.#bench = bench;
    this.#all = all;
  }

  /** @param {AbortSignal} signal */
  visit(signal) {
    // Check may have passed some.
    this.#showHead();
    super.visit(signal);
  }

  hearOfBot() {
    const lessons = this.#all[this.#bench.desk.bot.game];
    const next = lessons.findIndex((lesson) => !isPassed(lesson));
    const at = lessons === this.#lessons ? this.#at : Math.max(next, 0);
    this.#lessons = lessons;
    this.#choose(at);
  }

  run() {
    const bench = this.#bench;
    const lesson = this.#lessons[this.#at];
    const task = `lesson ${this.#at + 1}`;
    return bench.do(this, async (bot, signal) => {
      const { points, reason, worst } = await playPart(bench, bot, lesson, signal, this);
      const summary = summaryOf(worst);
      const hasPassed = points === lesson.out_of;
      const report = {
        headline: hasPassed ? "Passed" : "Not yet",
        details: [summary.headline, summary.details].filter(Boolean).join(" · "),
        advice: hasPassed ? [] : [causeOf(worst) ?? { text: reason }],
      };
      // Another may have been chosen meanwhile.
      if (this.#lessons.includes(lesson)) this.#at = this.#lessons.indexOf(lesson);
      this.#showHead();
      showRun(this, bench.desk, worst, task, report, () => hasPassed && this.#wayOn());
    });
  }

  #wayOn() {
    const next = this.#at + 1;
    if (next < this.#lessons.length) {
      return button("Next lesson", "next", () => this.#choose(next), "primary");
    }
    return h("p", "That was the last lesson. Now try your bot under Practice.");
  }

  /** @param {number} at */
  #choose(at) {
    this.#at = at;
    this.#isHinted = false;
    this.#showHead();
    const { rows } = this.#lessons[at].lesson;
    this.show(() => rows.length > 0 && pictureOf(rows));
  }

  #showHead() {
    const part = this.#lessons[this.#at];
    const { language } = this.#bench.desk.bot;
    const hadFocus = this.head.contains(document.activeElement);
    const steps = this.#lessons.map((lesson, at) => this.#stepOf(lesson, at));
    const hint = h("p.hint-text", { hidden: !this.#isHinted }, hintOf(part, language));
    const hinter = button("Hint", "eye", () => {
      this.#isHinted = !this.#isHinted;
      hint.hidden = !this.#isHinted;
      hinter.ariaExpanded = String(this.#isHinted);
    });
    hinter.ariaExpanded = String(this.#isHinted);
    const runner = button("Run this lesson", "play", () => void this.run());
    const card = h(
      "section.panel.lesson",
      { "aria-label": "Lesson" },
      h(
        ".title",
        h("nav.lesson-numbers", { "aria-label": "Lessons" }, steps),
        h(".actions", hinter, runner),
      ),
      h("p", h("b", `Lesson ${this.#at + 1}. `), part.lesson.brief),
      hint,
    );
    fill(this.head, card);
    if (hadFocus) steps[this.#at].focus({ preventScroll: true });
  }

  /**
   * @param {Part} lesson
   * @param {number} at
   */
  #stepOf(lesson, at) {
    const label = `Lesson ${at + 1}${isPassed(lesson) ? ", passed" : ""}`;
    const attributes = {
      type: "button",
      title: lesson.task,
      "aria-label": label,
      "aria-current": at === this.#at && "step",
      onclick: () => this.#choose(at),
    };
    return h("button", attributes, isPassed(lesson) ? icon("tick") : at + 1);
  }
}

/** @param {string[]} rows */
function pictureOf(rows) {
  /** @param {string} cell */
  const cellOf = (cell) => {
    if (cell in ARROWS) return h("span.start", ARROWS[cell]);
    const kind = CELLS[cell] ?? "floor";
    return h(`span.${kind}`, { title: kind }, !["rock", "floor"].includes(kind) && icon(kind));
  };
  const cells = rows.flatMap((row) => [...row].map(cellOf));
  const maze = h(".small-maze", { role: "img", "aria-label": "The lesson's maze" }, cells);
  maze.style.setProperty("--columns", rows[0].length);
  return h("figure", maze, h("figcaption.small", LEGEND));
}
