// @ts-check
// The Practice tab: a Run in a maze of the user's choice.

import { fill } from "../parts/dom.js";
import { sign } from "../parts/widgets.js";
import { reportOn, showRun, whyButtonOf } from "./outcome.js";
import { Pane } from "./pane.js";

/** @import { Bench } from "./bench.js" */
/** @import { VersionsPane } from "./history.js" */
/** @import { TermsForm } from "./terms.js" */

const WELCOME =
  "Press Run, or Ctrl-Enter. Then step through the game, and see the line that made each action.";

export class PracticePane extends Pane {
  #bench;
  #form;
  #versions;

  /**
   * @param {Bench} bench
   * @param {TermsForm} form
   * @param {VersionsPane} versions
   */
  constructor(bench, form, versions) {
    super("Practice");
    this.#bench = bench;
    this.#form = form;
    this.#versions = versions;
    fill(this.head, form.element);
  }

  hearOfBot() {
    const { game } = this.#bench.desk.bot;
    this.#form.suit(game);
    this.show(() => sign(game === "mine" ? "miner" : "wumpus", "Try your bot", WELCOME));
  }

  /** @param {{terms: object, words: string}} [chosen] In place of what the form says. */
  run(chosen) {
    const bench = this.#bench;
    return bench.do(this, async (bot, signal) => {
      const { terms, words } = chosen ?? this.#form.chosen(bot.game);
      const play = bench.newPlay(bot);
      await bench.practise(play, terms, signal, { live: this });
      showRun(this, bench.desk, play, words, reportOn(play), (earlier) => [
        earlier && !play.fault && this.#versions.compareButton(earlier),
        whyButtonOf(play),
      ]);
    });
  }
}
