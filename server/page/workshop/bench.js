// The workshop's right half: what plays the bot, and the game on the stage.

import { whyButton } from "../mine/explanation.js";
import { elapsedIn, Haul } from "../mine/haul.js";
import { Stage } from "../mine/stage.js";
import { confirmed } from "../parts/dialogs.js";
import { fill, h, setText } from "../parts/dom.js";
import { telling } from "../parts/toasts.js";
import { button, sign } from "../parts/widgets.js";
import { clock } from "../parts/words.js";
import { Showing } from "../replay/showing.js";
import { hold } from "../wire/memory.js";
import { refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { Watch } from "../wire/watch.js";
import { askWho, climb } from "./climbing.js";
import { Game } from "./game.js";
import { handIn, leaveOnLadder } from "./handing.js";
import { check, practise } from "./practice.js";
import { Fault, Runner } from "./runner.js";

// A game that takes longer is shown while it is played.
const LIVE_MS = 1500;
const WELCOME =
  "Press Run, or Ctrl-Enter. Then step through the game, and see the line that made each action.";

export class Bench {
  runner = new Runner();
  desk = null;
  isInHeat = false;
  #terms;
  #work = null;
  #bot = null;
  #game = null;
  #ticking = null;
  #status = h("p.small", { role: "status" });
  #scene = h(".scene-holder");
  #make = () => sign("miner", "Your bot's mine", WELCOME);
  // The screen's, while it is open; and that of what is shown on it.
  #visit = null;
  #shown = new AbortController();
  #starters = [
    button("Run", "play", () => void this.run(), "primary"),
    button("Check", "tick", () => void this.#do((signal) => check(this, signal))),
    button("Enter the ladder", "trophy", () => this.#enter()),
  ];
  #handIn = button("Hand in", "book", () => this.#send(handIn));
  #leave = button("Leave it on the ladder", "trophy", () => this.#send(leaveOnLadder));
  #stop = button("Stop", "stop", () => this.#askToStop());

  constructor(terms) {
    this.#terms = terms;
    this.#starters[2].hidden = !server.hello.ladder;
    this.#handIn.hidden = !server.hello.classroom;
    this.#leave.hidden = !(server.hello.classroom && server.hello.ladder);
    const senders = [this.#handIn, this.#leave];
    const actions = h(".actions", this.#starters, this.#stop, senders, this.#status);
    this.element = h(
      "section.bench",
      { "aria-label": "Its mine" },
      actions,
      terms.element,
      this.#scene,
    );
    this.#showButtons();
  }

  /** It goes on playing when the screen is left, but shows nothing. */
  visit(signal) {
    this.#visit = signal;
    this.show(this.#make);
  }

  /** `make(signal)` gives the element, now and each time that the screen is entered. */
  show(make) {
    this.#make = make;
    this.#shown.abort();
    const shown = new AbortController();
    this.#shown = shown;
    this.#visit.addEventListener("abort", () => shown.abort(), { signal: shown.signal });
    if (!this.#visit.aborted) fill(this.#scene, make(shown.signal));
  }

  /** With a game, its countdown follows. */
  tell(text, game) {
    clearInterval(this.#ticking);
    const left = () => (game?.msLeft ? ` ${clock(game.msLeft / 1000)} left` : "");
    setText(this.#status, text);
    if (game) this.#ticking = setInterval(() => setText(this.#status, text + left()), 250);
  }

  newGame() {
    this.#game = new Game(this.runner, this.#bot);
    return this.#game;
  }

  async inHeat(playing) {
    this.isInHeat = true;
    await playing.finally(() => Object.assign(this, { isInHeat: false }));
  }

  run() {
    return this.#do(async (signal) => {
      const [{ speed, ...terms }, game] = [this.#terms.values(), this.newGame()];
      let timer;
      const onOpen = (call) => {
        this.tell("Playing…", game);
        timer = setTimeout(() => this.show((shown) => liveStage(shown, call)), LIVE_MS);
      };
      const onWait = (news) => this.tell(news);
      await practise(game, terms, signal, { onWait, onOpen }).finally(() => clearTimeout(timer));
      this.replay(game, game.bot.name, { speed });
    });
  }

  /** A game that was cut off is shown at that moment. */
  replay(game, title, { speed = 2, extras, below }) {
    const { recording, explanation, fault, players, lines } = game;
    const step = recording.header.view.step_delay_ms;
    const { advice } =
      explanation.teams.find(({ team }) => team === game.team) ?? explanation.teams[0];
    const cut = fault && { position: lines.length * step, playing: false };
    let bookmark = { speed, chosen: players[0], ...cut };
    const onStep = (ms, chosen, isOver) => {
      const isCut = isOver || (fault && ms >= cut.position);
      this.desk.showStep(game, isCut ? Infinity : Math.floor(ms / step) - 1, chosen ?? players[0]);
    };
    const aboutResult = () => [
      advice.length > 0 &&
        h(
          "ol.advice",
          { "aria-label": "Advice" },
          advice.map((words) => h("li", words)),
        ),
      whyButton(
        () => explanation,
        () => game.team,
      ),
    ];
    this.desk.showFault(fault);
    this.show((signal) => {
      const showing = new Showing(signal, title, recording, extras ? [extras()] : [], {
        ...bookmark,
        onStep,
        aboutResult,
      });
      signal.addEventListener("abort", () => {
        bookmark = showing.bookmark;
      });
      return [showing.element, below?.()];
    });
  }

  /** Stops whatever it is doing, even in a heat. */
  abandon() {
    this.isInHeat = false;
    this.#work?.abort();
    this.runner.stop();
  }

  async #send(sender) {
    const makeCard = await sender(this.desk.zip(), this.desk.bot);
    if (!makeCard) return;
    this.show(makeCard);
    // On a phone the card is below the fold.
    this.#scene.scrollIntoView({ block: "nearest" });
  }

  async #enter() {
    const entrant = await askWho();
    if (entrant) this.#do((signal) => climb(this, entrant, signal));
  }

  async #askToStop() {
    const question = {
      title: "Leave this heat?",
      text: "It will count as lost.",
      verb: "Leave it",
    };
    if (this.isInHeat && !(await confirmed(question))) return;
    this.abandon();
  }

  /** One thing at a time, with the bot as it is now. */
  async #do(work) {
    if (this.#work) return;
    [this.#work, this.#bot] = [new AbortController(), this.desk.bot];
    this.#showButtons();
    this.desk.showFault(null);
    this.tell(this.runner.isWarm ? "Playing…" : "Starting Python…");
    const blamed = (error) => {
      if (!(refusalOf(error) instanceof Fault) && error.code !== "stopped") throw error;
      this.desk.showFault(error);
      this.desk.showStep(Object.assign(this.#game, { fault: error }), Infinity);
    };
    try {
      await telling(() => work(this.#work.signal).catch(blamed))();
    } finally {
      this.#work = null;
      this.tell("");
      this.#showButtons();
      this.warm();
    }
  }

  /** Python starts while its author reads and types. */
  warm() {
    if (!this.#work && window.Worker) this.runner.warm(this.desk.bot).catch(refusalOf);
  }

  #showButtons() {
    const hadFocus = [...this.#starters, this.#stop].includes(document.activeElement);
    for (const starter of this.#starters) starter.disabled = Boolean(this.#work);
    this.#stop.disabled = !this.#work;
    if (hadFocus) (this.#work ? this.#stop : this.#starters[0]).focus();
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
