// A recording on the stage, with the buttons that wind it.

import { Fog } from "../mine/fog.js";
import { Stage } from "../mine/stage.js";
import { shortcuts } from "../parts/dom.js";
import { Transport } from "../parts/transport.js";
import { clock } from "../parts/words.js";
import { countUpTo, Reel } from "./reel.js";
import { Talk } from "./talk.js";

const CUT_SHORT = "This recording was cut short. It plays up to the cut.";

const moment = (ms) => `${clock(ms / 1000)}.${Math.floor(ms / 100) % 10}`;

export class Showing {
  #reel;
  #stage;
  #transport;
  #index = 0;
  #labels;
  /** The chosen miner's steps, and how many of them the fog shows. */
  #steps = null;
  #revealed = 0;
  #talk = null;

  #onStep;

  /**
   * It begins at a bookmark, or part of one, such as `speed`. `onEnd()` hears that it has played to
   * its end, and `onStep(ms, chosen, isPlaying)` of each moment.
   */
  constructor(
    signal,
    name,
    recording,
    extras,
    /** @type {Record<string, any>} */
    { onEnd, onStep, chosen = null, ...bookmark } = {},
  ) {
    this.#onStep = onStep;
    this.#reel = new Reel(recording);
    // Whoever has the recording may look.
    const settings = { ...this.#reel.start.settings, sealed: false };
    this.#labels = { title: name, settings, notice: recording.cutShort ? CUT_SHORT : null };
    this.#transport = new Transport(signal, {
      length: Math.max(this.#reel.times.at(-1), 1),
      rate: 1000,
      seek: (ms) => this.#windTo(this.#reel.indexAt(ms), ms),
      step: (direction) => this.#step(direction),
      describe: moment,
      onEnd,
      onPlay: () => this.#windTo(this.#index, this.#transport.position),
    });
    this.#transport.element.append(...extras);
    this.#stage = new Stage(signal, {
      deck: this.#transport.element,
      onChoose: () => this.#followChosen(),
      aboutMiner: () => this.#talk.element,
      onPanels: () => this.#talk?.show(this.#stepsTaken()),
    });
    this.#stage.haul = this.#reel.haul;
    this.element = this.#stage.element;
    this.#transport.resume(bookmark);
    this.#stage.choose(chosen);
    shortcuts(signal, { n: () => this.#talk?.toRefusal(1), N: () => this.#talk?.toRefusal(-1) });
  }

  /** The options with which another Showing goes on from here. */
  get bookmark() {
    return { ...this.#transport.bookmark, chosen: this.#stage.board.chosen };
  }

  /** Stands still at the step that ends at this game time, with this miner chosen. */
  stopAt(ms, player) {
    this.#stage.choose(player);
    const index = countUpTo(this.#reel.times, (time) => time < ms);
    this.#transport.stopAt(() => this.#showRecord(Math.min(index, this.#reel.length)));
  }

  #windTo(index, ms) {
    const view = this.#reel.viewAt(index);
    this.#index = index;
    this.#revealSeen();
    // The countdown goes on between records.
    const ms_left = Math.max(Math.min(view.ms_left, view.duration_ms - ms), 0);
    const { playing, speed } = this.#transport;
    const state = view.state === "over" || playing ? view.state : "paused";
    this.#stage.show({ ...view, ...this.#labels, ms_left, state }, speed);
    this.#onStep?.(this.#reel.times[index], this.#stage.board.chosen, playing);
  }

  /** One record; or with a miner chosen, one action of that miner's. */
  #step(direction) {
    let index = this.#index + direction;
    if (this.#steps && direction > 0) index = this.#steps[this.#stepsTaken()]?.index ?? Infinity;
    else if (this.#steps) index = this.#steps.findLast((step) => step.index <= index)?.index ?? 0;
    return this.#showRecord(Math.max(0, Math.min(index, this.#reel.length)));
  }

  /** Returns its time. Seeking that time would also play the later records that share it. */
  #showRecord(index) {
    this.#windTo(index, this.#reel.times[index]);
    this.#stage.showPanels();
    return this.#reel.times[index];
  }

  #stepsTaken() {
    return countUpTo(this.#steps, (step) => step.index <= this.#index);
  }

  #followChosen() {
    const { chosen } = this.#stage;
    this.#steps = chosen ? this.#reel.stepsOf(chosen.player) : null;
    const timeOf = ({ index }) => moment(this.#reel.times[index]);
    const goTo = ({ index }) => this.#transport.stopAt(() => this.#showRecord(index));
    this.#talk = chosen ? new Talk(this.#steps, timeOf, goTo) : null;
    this.#windTo(this.#index, this.#transport.position);
  }

  #revealSeen() {
    if (!this.#steps) return;
    const [taken, { board }] = [this.#stepsTaken(), this.#stage];
    if (!board.fog || taken < this.#revealed) {
      const { width, height, miners } = this.#reel.start;
      const { x, y } = miners.find((miner) => miner.player === board.chosen);
      this.#stage.setFog(new Fog(width, height));
      board.fog.reveal([[x, y]]);
      this.#revealed = 0;
    }
    if (taken === this.#revealed) return;
    const cells = this.#steps.slice(this.#revealed, taken).map((step) => step.cell);
    board.fog.reveal(cells.filter(Boolean));
    board.viewport.refresh();
    this.#revealed = taken;
  }
}
