// The workshop's right half: its tabs, and the one thing that its bot is doing for them.

import { elapsedIn, Haul } from "../mine/haul.js";
import { Stage } from "../mine/stage.js";
import { fill, h, setText } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { button } from "../parts/widgets.js";
import { clock } from "../parts/words.js";
import { hold } from "../wire/memory.js";
import { refusalOf } from "../wire/refusal.js";
import { Watch } from "../wire/watch.js";
import { Game } from "./game.js";
import { Hunts } from "./hunts.js";
import { practise } from "./practice.js";
import { Runner } from "./runner.js";

// A game that takes longer is shown while it is played.
const LIVE_MS = 1500;

export class Bench {
  /** @type {import("./desk.js").Desk} */
  desk;
  /** Hears of each tab that comes into view. */
  onTurn = (_pane) => {};
  #panes = new Map();
  #open = null;
  #work = null;
  #ticking = null;
  #status = h("p.small", { role: "status" });
  #tabs = h(".tabs", { role: "tablist" });
  #holder = h(".bench-pane");
  #starters = [];
  #stop = button("Stop", "stop", () => this.stop());
  // The screen's, while it is open; and that of the tab which is in view.
  #visit = AbortSignal.abort();
  #shown = new AbortController();

  /** Its buttons, which go under the code. */
  actions = h(".actions.commands");
  element = h("section.bench", { "aria-label": "Its mine" }, this.#tabs, this.#holder);

  constructor(libraries) {
    this.runner = new Runner(libraries);
  }

  /** `starters` are the buttons that set the bot to work, the main one first. */
  furnish(panes, starters, others) {
    for (const pane of panes) {
      const tab = button(pane.name, null, () => this.turnTo(pane));
      tab.role = "tab";
      this.#panes.set(pane, tab);
    }
    this.#starters = starters;
    fill(this.#tabs, [...this.#panes.values()]);
    fill(this.actions, starters, this.#stop, others, this.#status);
    this.#showButtons();
  }

  tabOf(pane) {
    return this.#panes.get(pane);
  }

  /** It goes on playing when the screen is left, but shows nothing. */
  visit(signal) {
    this.#visit = signal;
    this.turnTo(this.#open);
  }

  turnTo(pane) {
    this.#open = pane;
    this.onTurn(pane);
    this.#shown.abort();
    this.#shown = new AbortController();
    for (const [one, tab] of this.#panes) tab.ariaSelected = String(one === pane);
    if (!this.#holder.contains(pane.element)) fill(this.#holder, pane.element);
    pane.visit(AbortSignal.any([this.#visit, this.#shown.signal]));
  }

  /** Python starts while its author reads and types. */
  hearOfBot() {
    for (const pane of this.#panes.keys()) pane.hearOfBot();
    this.#warm();
  }

  /** With a game, its countdown follows. */
  tell(text, game) {
    clearInterval(this.#ticking);
    const left = () => (game?.msLeft ? ` ${clock(game.msLeft / 1000)} left` : "");
    setText(this.#status, text);
    if (game) this.#ticking = setInterval(() => setText(this.#status, text + left()), 250);
  }

  /**
   * Does one thing at a time, with the bot as it is now. The pane tells why if it cannot be done.
   * @param {(bot: import("./shapes.js").Bot, signal: AbortSignal) => Promise<unknown>} work
   */
  async do(pane, work) {
    if (this.#work) return;
    this.#work = new AbortController();
    this.#showButtons();
    pane.show(() => null);
    this.turnTo(pane);
    this.desk.clear();
    this.tell(this.runner.isWarm ? "Playing…" : "Starting Python…");
    try {
      await work(this.desk.bot, this.#work.signal);
    } catch (error) {
      const { message } = refusalOf(error);
      const words = this.#work.signal.aborted ? "It was stopped." : message;
      pane.show(() => h("p.notice", { role: "alert" }, icon("warning"), h("span", words)));
    } finally {
      this.#work = null;
      this.tell("");
      this.#showButtons();
      this.#warm();
    }
  }

  /** @returns {Game | Hunts} */
  newPlay(bot) {
    return new (bot.game === "mine" ? Game : Hunts)(this.runner, bot);
  }

  /**
   * Plays it on these terms. A pane that is given as `live` shows a game that takes long.
   * @param {{live?: import("./pane.js").Pane, isBrief?: boolean}} [how]
   */
  async practise(play, terms, signal, how = {}) {
    let timer;
    const onOpen = (call) => {
      this.tell("Playing…", how.live && play);
      if (!how.live || play instanceof Hunts) return;
      timer = setTimeout(() => how.live.show((shown) => liveStage(shown, call)), LIVE_MS);
    };
    const onWait = (news) => this.tell(news);
    try {
      await practise(play, terms, signal, { onWait, onOpen, isBrief: how.isBrief });
    } finally {
      clearTimeout(timer);
    }
  }

  stop() {
    this.#work?.abort();
    if (this.#work) this.runner.stop();
  }

  #warm() {
    if (!this.#work && window.Worker) this.runner.warm(this.desk.bot).catch(refusalOf);
  }

  #showButtons() {
    const hadFocus = [...this.#starters, this.#stop].includes(document.activeElement);
    for (const starter of this.#starters) starter.disabled = Boolean(this.#work);
    this.#stop.disabled = !this.#work;
    if (hadFocus) (this.#work ? this.#stop : this.#starters[0]).focus({ preventScroll: true });
  }
}

function liveStage(signal, { match, token }) {
  const stage = new Stage(signal, { onChoose: () => {} });
  stage.haul = new Haul();
  const show = (view) => {
    stage.haul.note(elapsedIn(view), view.miners);
    stage.show(view);
  };
  hold(match, { token });
  new Watch(match, signal, { show, refuse: () => {} });
  return stage.element;
}
