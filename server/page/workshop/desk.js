// The workshop's left half: the bots, the one that is open, and what it printed or got wrong.

import { ask, confirmed } from "../parts/dialogs.js";
import { fill, h, refilling } from "../parts/dom.js";
import { fileButton, save } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { button, field, iconButton, options } from "../parts/widgets.js";
import { countUpTo } from "../replay/reel.js";
import { thisBrowser } from "../wire/memory.js";
import { forget, freeName, KEY, keep, keptBots, opened, STARTERS, starter } from "./bots.js";
import { Code } from "./code.js";
import { lackFor } from "./runner.js";

// With one date for all, the same code makes the same zip, which the server takes as one version.
const HAND_IN_DATE = new Date(2000, 0, 1);
const PRINTS_SHOWN = 100;
const NOT_KEPT = "This browser is not keeping your work. Download it before you leave.";

const nameField = (value) =>
  field(
    "Name",
    h("input", { name: "name", value, required: true, maxlength: 40, autocomplete: "off" }),
  );

export class Desk {
  bot = null;
  isKept = true;
  #libraries;
  #zipOf;
  #code;
  #onOpen;
  #choice = h("select", {
    "aria-label": "Bot",
    onchange: () => this.open(thisBrowser.get(KEY + this.#choice.value)),
  });
  #notice = h(".slot", { role: "alert" });
  #showNotice = refilling(this.#notice);
  #fault = h(".slot", { role: "alert" });
  #output = h("ol.output", { "aria-label": "What it printed", tabindex: 0 });
  #showOutput = refilling(this.#output);

  constructor(libraries, zipOf, { onRun, onOpen }) {
    [this.#libraries, this.#onOpen] = [libraries, onOpen];
    this.#zipOf = zipOf;
    const onType = (source) => this.#keep({ ...this.bot, source });
    this.#code = new Code(libraries, { onType, onRun });
    const tools = [
      this.#choice,
      iconButton("New bot", "plus", () => this.#askForNew()),
      iconButton("Rename", "pencil", () => this.#askForName()),
      iconButton("Delete", "cross", () => this.#askToDelete()),
      fileButton("Open", (file) => this.takeFile(file)),
      button("Download", "save", () => this.#download()),
    ];
    const parts = [
      h(".actions", tools),
      this.#notice,
      this.#code.element,
      this.#fault,
      this.#output,
    ];
    this.element = h("section.desk", { "aria-label": "Your bot" }, parts);
    // Another tab has typed. Showing that at once keeps either from writing over the other.
    addEventListener("storage", ({ key }) => {
      const theirs = key === KEY + this.bot.name && thisBrowser.get(key);
      if (theirs) this.#show(theirs);
      else this.#list();
    });
  }

  /** The one that was open last, or else a starter that works in this browser. */
  async openAny() {
    const kept = thisBrowser.get(KEY + thisBrowser.get("open bot")) ?? keptBots()[0];
    const works = (kind) =>
      !lackFor({
        language: STARTERS[kind][0],
        source: kind.includes("team") ? "class A(Strategy)" : "",
      });
    this.open(kept ?? (await starter("mybot", Object.keys(STARTERS).find(works) ?? "JavaScript")));
  }

  open(bot) {
    this.#keep(bot);
    thisBrowser.set("open bot", bot.name);
    this.#show(bot);
    this.#onOpen(bot);
  }

  async takeFile(file) {
    this.open(await opened(file, this.#libraries));
  }

  /** The open bot, as it is sent to the class. */
  zip() {
    return this.#zipOf(this.bot, HAND_IN_DATE);
  }

  /** What a game's bot did at a tick. Its lines mean nothing once the code has changed. */
  showStep({ bot, prints, lines, fault }, tick, player) {
    const printed = countUpTo(prints, (print) => print.tick <= tick);
    const latest = prints.slice(Math.max(printed - PRINTS_SHOWN, 0), printed);
    const row = (print) =>
      h(print.tick === tick ? "li.latest" : "li", h("small", print.tick + 1), h("pre", print.text));
    this.#showOutput([latest, latest.at(-1)?.tick === tick], () => latest.toReversed().map(row));
    if (bot.source !== this.bot.source) return;
    if (fault?.line && tick >= lines.length) this.#code.mark(fault.line, "failed");
    else this.#code.mark(Number(lines[tick]?.[player]) || 0, "acted");
  }

  showFault(fault) {
    const text = fault && `${fault.line ? `Line ${fault.line}: ` : ""}${fault.message}`;
    fill(this.#fault, text && h("p.notice.failed", icon("warning"), text));
  }

  #download() {
    const file = this.#zipOf(this.bot);
    save(file.name, file);
  }

  #keep(bot) {
    [this.bot, this.isKept] = [bot, keep(bot)];
    const notice = this.isKept ? lackFor(bot) : NOT_KEPT;
    this.#showNotice(notice, () => notice && h("p.notice", icon("warning"), notice));
  }

  #show(bot) {
    this.bot = bot;
    this.#code.show(bot);
    this.showFault(null);
    this.#list();
  }

  #list() {
    const names = new Set([...keptBots(), this.bot].map((bot) => bot.name));
    fill(this.#choice, options([...names], this.bot.name));
  }

  #askForNew() {
    const kinds = field(
      "Start from",
      h("select", { name: "kind" }, options(Object.keys(STARTERS))),
    );
    const action = async ({ name, kind }) => this.open(await starter(name, kind));
    return ask({
      title: "A new bot",
      fields: [nameField(freeName("mybot")), kinds],
      verb: "Make it",
      action,
    });
  }

  #askForName() {
    const old = this.bot;
    const action = ({ name }) => {
      if (name === old.name) return;
      this.open({ ...this.bot, name: freeName(name) });
      if (this.isKept) forget(old);
      this.#list();
    };
    return ask({
      title: `Rename ${old.name}`,
      fields: nameField(old.name),
      verb: "Rename it",
      action,
    });
  }

  async #askToDelete() {
    const text = "Only this browser has it, unless you have downloaded it.";
    if (!(await confirmed({ title: `Delete ${this.bot.name}?`, text, verb: "Delete it" }))) return;
    forget(this.bot);
    await this.openAny();
  }
}
