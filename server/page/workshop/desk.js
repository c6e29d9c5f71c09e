// The workshop's left half: the bots, the one that is open, and what it printed or got wrong.

import { ask, confirmed } from "../parts/dialogs.js";
import { fill, h, refilling } from "../parts/dom.js";
import { fileButton, save } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { telling } from "../parts/toasts.js";
import { button, field, iconButton, options } from "../parts/widgets.js";
import { countUpTo } from "../replay/reel.js";
import { thisBrowser } from "../wire/memory.js";
import { forget, keep, keptBots, STARTERS, starter } from "./bots.js";
import { Code } from "./code.js";
import { openedFile, openedFolder } from "./opening.js";
import { faultWords, lackFor } from "./runner.js";
import { BOT, freeName } from "./storage.js";
import { keepVersion } from "./versions.js";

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
  /** @type {import("./shapes.js").Bot} */
  bot;
  isKept = true;
  #libraries;
  #zipOf;
  #code;
  #onOpen;
  #choice = h("select", {
    "aria-label": "Bot",
    onchange: () => this.open(thisBrowser.get(BOT + this.#choice.value)),
  });
  #notice = h(".slot", { role: "alert" });
  #showNotice = refilling(this.#notice);
  #fault = h(".slot", { role: "alert" });
  #output = h("ol.output", { "aria-label": "What it printed", tabindex: 0 });
  #showOutput = refilling(this.#output);

  /** `actions` go under the code. The others hear of Ctrl-Enter, of another bot and of each change. */
  constructor(libraries, zipOf, { actions, onRun, onOpen, onType }) {
    this.#libraries = libraries;
    this.#onOpen = onOpen;
    this.#zipOf = zipOf;
    const keepTyped = (source) => {
      this.#keep({ ...this.bot, source });
      onType();
    };
    this.#code = new Code(libraries, { onType: keepTyped, onRun });
    const takeFolder = async () => {
      const files = [...folders.files];
      folders.value = "";
      if (files.length) this.open(await openedFolder(files));
    };
    const folders = h("input", {
      type: "file",
      webkitdirectory: true,
      hidden: true,
      onchange: telling(takeFolder),
    });
    const tools = [
      this.#choice,
      iconButton("New bot", "plus", () => this.#askForNew()),
      iconButton("Rename", "pencil", () => this.#askForName()),
      iconButton("Delete", "cross", () => this.#askToDelete()),
      fileButton("Open", (file) => this.takeFile(file)),
      button("Folder", "open", () => folders.click()),
      folders,
      button("Download", "save", () => this.#download()),
    ];
    const parts = [
      h(".actions", tools),
      this.#notice,
      this.#code.element,
      actions,
      this.#fault,
      this.#output,
    ];
    this.element = h("section.desk", { "aria-label": "Your bot" }, parts);
    // Another tab has typed. Showing that at once keeps either from writing over the other.
    addEventListener("storage", () => this.#catchUp());
    // The Back button can bring a page back that heard nothing while it was away.
    addEventListener("pageshow", () => this.#catchUp());
  }

  /** The one that was open last, or else first steps in a language that works here. */
  async openAny() {
    const kept = thisBrowser.get(BOT + thisBrowser.get("open bot")) ?? keptBots()[0];
    const language = lackFor({ language: "python", game: "mine", source: "" })
      ? "JavaScript"
      : "Python";
    this.open(kept ?? (await starter("mybot", `${language}, first steps`)));
  }

  open(bot) {
    this.#keep(bot);
    thisBrowser.set("open bot", bot.name);
    this.#show(bot);
    this.#onOpen();
  }

  /** Puts an earlier version's code in the editor. What was there is kept as a version too. */
  restore(source) {
    keepVersion(this.bot);
    this.#keep({ ...this.bot, source });
    this.#show(this.bot);
  }

  async takeFile(file) {
    this.open(await openedFile(file, this.#libraries));
  }

  /** A bot as it is sent to the class. */
  zip(bot = this.bot) {
    return this.#zipOf(bot, HAND_IN_DATE);
  }

  /** Takes away what the last game printed and got wrong. */
  clear() {
    this.#showOutput(null, () => null);
    fill(this.#fault);
    this.#code.mark(0);
    this.#code.follow();
  }

  /**
   * Shows what a game's bot did at a tick, if that bot is open, and returns the line of its action.
   * After the last tick, that is the last action. Lines are marked only until the code changes.
   */
  showStep({ bot, prints, lines, fault }, tick, player, isPlaying = false) {
    const made = tick < lines.length ? lines[tick] : lines.findLast((one) => one[player]);
    const line = Number(made?.[player]) || 0;
    if (bot.name !== this.bot.name) return line;
    const printed = countUpTo(prints, (print) => print.tick <= tick);
    const latest = prints.slice(Math.max(printed - PRINTS_SHOWN, 0), printed);
    const row = (print) =>
      h(print.tick === tick ? "li.latest" : "li", h("small", print.tick + 1), h("pre", print.text));
    this.#showOutput([latest, latest.at(-1)?.tick === tick], () => latest.toReversed().map(row));
    if (bot.source !== this.bot.source) return line;
    if (fault?.line && tick >= lines.length) this.#code.mark(fault.line, "failed");
    else this.#code.mark(line, "acted", isPlaying);
    return line;
  }

  /** Shows what ended a game early, if anything did, and if its bot is open. */
  showFault(game) {
    if (!game.fault || game.bot.name !== this.bot.name) return;
    fill(this.#fault, h("p.notice.failed", icon("warning"), h("span", faultWords(game.fault))));
    this.showStep(game, Infinity);
  }

  #catchUp() {
    if (!this.bot) return;
    const theirs = thisBrowser.get(BOT + this.bot.name);
    if (theirs && theirs.source !== this.bot.source) this.#show(theirs);
    else this.#list();
  }

  #download() {
    const file = this.#zipOf(this.bot);
    save(file.name, file);
  }

  #keep(bot) {
    this.bot = bot;
    this.isKept = keep(bot);
    const notice = this.isKept ? lackFor(bot) : NOT_KEPT;
    this.#showNotice(notice, () => notice && h("p.notice", icon("warning"), notice));
  }

  #show(bot) {
    this.bot = bot;
    this.#code.show(bot);
    this.clear();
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
      const renamed = { ...this.bot, name: freeName(name) };
      if (keep(renamed)) forget(old, renamed);
      this.#code.rename(renamed.name);
      this.open(renamed);
    };
    return ask({
      title: `Rename ${old.name}`,
      fields: nameField(old.name),
      verb: "Rename it",
      action,
    });
  }

  async #askToDelete() {
    const text = "Its versions go too. Only this browser has it, unless you have downloaded it.";
    if (!(await confirmed({ title: `Delete ${this.bot.name}?`, text, verb: "Delete it" }))) return;
    forget(this.bot);
    this.#code.rename();
    await this.openAny();
  }
}
