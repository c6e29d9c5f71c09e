// @ts-check
// The Points tab: what Check finds, and what was handed in.

import { signedIn } from "../classroom/account.js";
import { nextToDo } from "../classroom/choosing.js";
import { partRow } from "../classroom/points.js";
import { fill, h, setText } from "../parts/dom.js";
import { fileOf } from "../parts/files.js";
import { here } from "../parts/places.js";
import { button, field, panel, sign } from "../parts/widgets.js";
import { readRecording } from "../replay/recording.js";
import { refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { causeOf } from "./advice.js";
import { Game } from "./game.js";
import { handIn } from "./handing.js";
import { checkAtMarker, checkableWorks, mistakeWords, notesOn } from "./marker.js";
import { reportColumn, reportOn, resultCard } from "./outcome.js";
import { Pane } from "./pane.js";
import { hintOf, playPart } from "./parts.js";
import { showReplay } from "./replaying.js";
import { Fault } from "./runner.js";

/** @import { Bench } from "./bench.js" */
/** @import { OwnWork } from "../classroom/shapes.js" */
/** @import { Hunts } from "./hunts.js" */
/** @import { CheckedPart } from "./marker.js" */
/** @import { Bot, Part } from "./shapes.js" */

const WELCOME = "Check plays the public parts of your assignment, or else all the lessons.";
const ONLY_A_GUIDE = "A set may be in another order here, so marking may differ.";
const NO_HAND_IN = "This is not a hand-in. Press Hand in for that.";
const SIGN_IN = "For the marker's own points, sign in on the Class screen.";

export class PointsPane extends Pane {
  #bench;
  #isChecking = false;
  /**
   * The assignment that was chosen here, by the one that the address named at the time.
   * @type {Map<string | undefined, string>}
   */
  #chosen = new Map();

  /** @param {Bench} bench */
  constructor(bench) {
    super("Points");
    this.#bench = bench;
  }

  hearOfBot() {
    // A Check that is under way is still to be seen.
    if (this.#isChecking) return;
    fill(this.head);
    this.show(() => sign("tick", "Check your bot", WELCOME));
  }

  check() {
    return this.#bench.do(this, async (bot, signal) => {
      this.#isChecking = true;
      try {
        const work = this.#choose(await checkableWorks(bot.game));
        await (work ? this.#checkThere(bot, work, signal) : this.#checkHere(bot, signal));
      } finally {
        this.#isChecking = false;
      }
    });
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
   * Returns the assignment to check, and offers the others.
   * @param {OwnWork[]} works
   */
  #choose(works) {
    const wanted = this.#chosen.get(here().assignment) ?? here().assignment;
    const chosen = works.find(({ assignment }) => assignment === wanted) ?? nextToDo(works);
    const onchange = () => {
      this.#chosen.set(here().assignment, works[choice.selectedIndex].assignment);
      this.check();
    };
    const options = works.map((work) => h("option", { selected: work === chosen }, work.title));
    const choice = h("select", { onchange }, options);
    fill(this.head, works.length > 1 && field("Check it for", choice));
    return chosen;
  }

  /**
   * Has the class's marker play the public parts.
   * @param {Bot} bot
   * @param {OwnWork} work
   * @param {AbortSignal} signal
   */
  async #checkThere(bot, work, signal) {
    const { desk } = this.#bench;
    const waiting = h("p.lead.busy", { role: "status" }, "Waiting for the marker…");
    this.show(() => panel("report", work.title, waiting, h("p.small", NO_HAND_IN)));
    this.reveal();
    this.#bench.tell("");
    const { points, parts, mistake } = await checkAtMarker(desk.zip(bot), work.assignment, signal);
    const outOf = rounded(work.out_of - work.hidden_points);
    const hidden = work.hidden_points ? ` Hidden parts can add ${work.hidden_points}.` : "";
    /** @param {CheckedPart} part */
    const rowOf = (part) => {
      const see = part.recording && button("See it", "replay", () => this.#watch(bot, part, card));
      return partRow(part, notesOn(part, bot.language), see);
    };
    const total = mistake
      ? "The marker cannot play it."
      : `The marker gives ${points} out of ${outOf}.`;
    /** @type {Element} */
    const card = panel(
      "report",
      work.title,
      h("p.lead", { role: "status" }, total),
      !mistake &&
        h("p.small", `That is for the public parts, before any penalty for lateness.${hidden}`),
      h("p.small", `It played ${bot.name} as it was when you pressed Check. ${NO_HAND_IN}`),
      mistake
        ? h("p.fault", mistakeWords(mistake))
        : h("ol", { "aria-label": "Parts" }, parts.map(rowOf)),
    );
    this.show(() => card);
    const placed = [mistake, ...parts.map((part) => part.mistake)].find((one) => one?.line);
    if (placed) desk.showFault({ bot, fault: new Fault(placed), lines: [], prints: [] });
  }

  /**
   * Replays the marker's game, which has no lines and no prints.
   * @param {Bot} bot
   * @param {CheckedPart} part
   * @param {Element} card
   */
  async #watch(bot, part, card) {
    const game = new Game(this.#bench.runner, bot);
    /** @type {any} */
    const recording = await readRecording(fileOf(part.recording, "check.mine"));
    game.adopt(recording, recording.header.view.miners[0].team);
    const place = { ms: Infinity, player: game.players[0] };
    const advice = part.mistake ? [{ text: mistakeWords(part.mistake), place }] : [];
    const headline = `${part.points} of ${part.out_of}`;
    this.#see(part, game, { headline, details: part.reason, advice }, card);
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
    const isStranger = server.hello.classroom && !signedIn();
    const played = `Your browser plays ${bot.name} as it was when you pressed Check.`;
    const note = h("p.small", `${played} ${ONLY_A_GUIDE}`, isStranger && ` ${SIGN_IN}`);
    const card = panel("report", assignment ?? "Skills", total, note, rows);
    this.show(() => card);
    this.reveal();
    let earned = 0;
    // As with check-bot, no skill is tried after a basic one in which the bot broke down.
    let isHopeless = false;
    for (const part of parts) {
      if (isHopeless) {
        rows.append(partRow({ ...part, points: null }, ["It was not tried."]));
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
        const see = button("See it", "replay", () => this.#see(part, worst, reportOn(worst), card));
        // The reason for lost points begins with an assignment's task.
        const task = part.lesson || points === part.out_of ? part.task : undefined;
        rows.append(partRow({ ...part, points, task }, notes, worst.hasBegun && see));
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
   * @param {{name: string}} part
   * @param {Game | Hunts} play
   * @param {import("./outcome.js").Report} report
   * @param {Element} card
   */
  #see(part, play, report, card) {
    const back = () => button("Back", "tick", () => this.show(() => card));
    showReplay(this, this.#bench.desk, play, (goTo) =>
      resultCard(reportColumn(part.name, report, goTo, back())),
    );
  }
}

/** @param {number} points */
const rounded = (points) => Math.round(100 * points) / 100;
