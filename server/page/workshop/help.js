// @ts-check
// The Help tab: the rules in brief, and all that the open bot can call.

import { fill, h } from "../parts/dom.js";
import { refusalOf } from "../wire/refusal.js";
import { entryCard, guide } from "./guide.js";
import { Pane } from "./pane.js";

/** @import { Bench } from "./bench.js" */
/** @import { Guide } from "./guide.js" */
/** @import { Bot } from "./shapes.js" */

/** @type {Record<string, string[]>} */
const RULES = {
  mine: [
    "Your miner cannot see the maze. It finds out what is ahead by looking, or by bumping into it.",
    "It needs a hammer and a chisel from the store to mine a diamond in front of it.",
    "A tool breaks at its fifth use. Give it back in the store, where it is mended within 5 seconds.",
    "It must give both tools back before it can leave. To leave, it faces the exit and calls exit.",
    "Each action takes a step, even one that is refused. What counts is the diamonds that are carried out before time runs out.",
  ],
  wumpus: [
    "The caves hide one to three wumpi, a pit and some bats. Capture every wumpus to win.",
    "A stench means that a wumpus is next door, and a draft that the pit is. Walking into either ends the hunt.",
    "Bats carry you off to some other cave.",
    "A grenade captures a wumpus in the cave that it is tossed into. You have three for each wumpus.",
    "Every toss startles the wumpi next door, and one may come for you.",
  ],
};
/** @type {Record<string, Record<string, string>>} */
const CHAPTERS = {
  mine: { Miner: "A miner", Strategy: "A team with one mind" },
  wumpus: { Hunter: "A hunter" },
};
const KEYS = "In the editor, Ctrl-Enter runs, Ctrl-Space completes a name, and Ctrl-F finds.";

export class HelpPane extends Pane {
  #bench;

  /** @param {Bench} bench */
  constructor(bench) {
    super("Help");
    this.#bench = bench;
  }

  hearOfBot() {
    const { bot } = this.#bench.desk;
    const library = h("div");
    const rules = RULES[bot.game].map((rule) => h("li", rule));
    const page = h(
      "section.panel.help",
      { tabindex: 0, "aria-label": "Help" },
      h("details", { open: true }, h("summary", "The rules in brief"), h("ul", rules)),
      library,
      h("p.small", KEYS),
    );
    this.show(() => {
      guide().then(
        (known) => library.querySelector("details") || fill(library, chaptersOf(known, bot)),
        (error) => fill(library, h("p.fault", refusalOf(error).message)),
      );
      return page;
    });
  }
}

/**
 * @param {Guide} known
 * @param {Bot} bot
 */
function chaptersOf({ classes, actions }, { game, language }) {
  const names = actions.map((name) => [h("code", `Action.${name}`), " "]);
  return Object.entries(CHAPTERS[game]).map(([owner, title]) => {
    const { members } = classes[owner];
    const methods = members.filter(({ python }) => python.parameters);
    const entries = [
      classes[owner],
      ...methods,
      ...members.filter((one) => !methods.includes(one)),
    ];
    return h(
      "details",
      { open: owner !== "Strategy" },
      h("summary", title),
      entries.map((entry) => entryCard(entry, language, owner)),
      owner === "Strategy" && h(".entry", h("h3", h("code", "Action")), h("p", names)),
    );
  });
}
