// @ts-check
// The Versions tab: the open bot's code at each Run, to restore it or to compare with it.

import { fill, h, setText } from "../parts/dom.js";
import { button, panel, sign } from "../parts/widgets.js";
import { refusalOf } from "../wire/refusal.js";
import { Comparison } from "./comparing.js";
import { Pane } from "./pane.js";
import { keepVersion, versionsOf } from "./versions.js";

/** @import { Bench } from "./bench.js" */
/** @import { Version } from "./shapes.js" */
/** @import { TermsForm } from "./terms.js" */

const NONE_YET = "Each Run keeps your code here, with its score. You can go back to any of them.";
const UNCLEAR = "That does not mean that they are equal, but that these games could not tell.";

export class VersionsPane extends Pane {
  /** @type {(chosen: {terms: object, words: string}) => void} */
  onRun = () => {};
  #bench;
  #form;
  #list = h(".scene-holder");

  /**
   * @param {Bench} bench
   * @param {TermsForm} form
   */
  constructor(bench, form) {
    super("Versions");
    this.#bench = bench;
    this.#form = form;
    this.element.append(this.#list);
    this.element.classList.add("of-versions");
  }

  /** @param {AbortSignal} signal */
  visit(signal) {
    super.visit(signal);
    this.showList();
  }

  hearOfBot() {
    this.show(() => null);
    this.showList();
  }

  /** @param {Version} version */
  compareButton(version) {
    const label = `Compare with version ${version.number}`;
    return button(label, "trophy", () => void this.#compare(version));
  }

  showList() {
    const rows = versionsOf(this.#bench.desk.bot).map((version) => this.#rowOf(version));
    const list = h(
      "section.panel.kept-versions",
      h("ol", { "aria-label": "Versions" }, rows.reverse()),
    );
    fill(this.#list, rows.length ? list : sign("replay", "No versions yet", NONE_YET));
  }

  /** @param {Version} version */
  #rowOf(version) {
    const { desk } = this.#bench;
    const restore = () => {
      desk.restore(version.source);
      this.showList();
    };
    const actions = [
      button("Restore", "undo", restore),
      button("Compare", "trophy", () => void this.#compare(version)),
    ];
    const time = new Date(version.at).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const scores = version.scores.map(({ headline, task }) =>
      h("p", headline, " ", h("small", task)),
    );
    return h(
      "li",
      { "aria-label": `Version ${version.number}` },
      h(".who", h("b", `Version ${version.number} `), h("small", time), scores),
      version.source === desk.bot.source ? h("span.chip", "in the editor") : h(".actions", actions),
    );
  }

  /**
   * Compares the code in the editor with this version.
   * @param {Version} version
   */
  #compare(version) {
    return this.#bench.do(this, async (bot, signal) => {
      const { termsOf, words } = this.#form.course(bot.game);
      const comparison = new Comparison(
        { bot: { ...bot, source: version.source }, name: `version ${version.number}` },
        { bot, name: `version ${keepVersion(bot)}` },
      );
      const lead = h("p.lead.busy", { role: "status" }, "Comparing…");
      const figures = h("p");
      const note = h("p.small", `Both play ${words}, until the answer is clear or you press Stop.`);
      const card = panel("report", "Comparison", lead, figures, note);
      this.show(() => card);
      this.showList();
      this.reveal();
      let trouble = null;
      try {
        const onNews = () => setText(figures, comparison.figures);
        await comparison.play(this.#bench, termsOf, signal, onNews);
      } catch (error) {
        trouble = refusalOf(error).message;
      }
      lead.classList.remove("busy");
      setText(lead, trouble && !signal.aborted ? trouble : comparison.conclusion);
      setText(note, `Both played ${words}. ${comparison.verdict === "unclear" ? UNCLEAR : ""}`);
      const terms = comparison.worst?.terms;
      const runThere = () => void this.onRun({ terms, words: `compared game, seed ${terms.seed}` });
      if (terms) card.append(h(".actions", button("Run it where it did worst", "play", runThere)));
    });
  }
}
