// The owner's buttons and fields. The server decides what is allowed; these only ask.

import { fill, h, refilling, shortcuts } from "../parts/dom.js";
import { fileButton, sendFile } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { telling, warn } from "../parts/toasts.js";
import {
  button,
  field,
  iconButton,
  link,
  mazeOptions,
  numberInput,
  options,
  valueIn,
} from "../parts/widgets.js";
import { heldOf } from "../wire/memory.js";
import { Refusal, refusalOf } from "../wire/refusal.js";
import { askAbout, askAsideAbout, list, server } from "../wire/server.js";
import { isUnderWay, isWanted, showSettings } from "./settings.js";

// The least that a tick of lockstep lasts, in ms.
const PACES = [2000, 1000, 500, 200, 100, 50, 20, 10, 0];
const ARENA = "arena";

const paceOptions = (current) =>
  [...new Set([...PACES, current])]
    .sort((a, b) => b - a)
    .map((ms) => h("option", { value: ms }, ms ? Number((1000 / ms).toPrecision(3)) : "most"));

export class Controls {
  #watch;
  #starting = false;
  /** For each field, a promise of why its last change was refused, if it was. */
  #hitches = new Map();
  /** Whether the last key was one that changes a field at once, as an arrow does. */
  #stepped = false;
  #offer = { mazes: [], kinds: [], strategies: [] };
  // What each field was last given, so that a view does not wipe out what is being typed.
  #given = new Map();
  #fields = {
    maze: h("select"),
    miners: numberInput({ min: 0 }),
    strategy: h("select"),
    minutes: numberInput({ min: 0, step: "any" }),
    step_delay_ms: numberInput({ min: 0 }),
    pace_ms: h("select"),
  };
  #pace = field("Steps a second", this.#fields.pace_ms);
  /** What a match with a line-up does not offer: whoever seated it runs it. */
  #arranging;
  #start = button("Start", "play", () => this.#startRound(), "primary");
  #pause = button("Pause", "pause", () => this.#pauseOrContinue(), "wide");
  #step = iconButton("Step", "next", () => this.#ask("step"), "full stop");
  #stop = button("Stop", "stop", () => this.#ask("stop"));
  #showPause = refilling(this.#pause);

  constructor(signal, watch) {
    this.#watch = watch;
    const fields = this.#fields;
    for (const [name, input] of Object.entries(fields)) {
      input.addEventListener(
        "change",
        telling(() => {
          const change = this.#configure(name, input);
          this.#hitches.set(name, change.catch(refusalOf));
          return change;
        }),
      );
      for (const type of ["keydown", "pointerdown"]) {
        input.addEventListener(type, ({ key = "" }) => {
          this.#stepped = input.matches("select") ? key !== "" : key.startsWith("Arrow");
        });
      }
    }
    const settings = [
      h(
        ".group",
        field("Maze", fields.maze),
        fileButton("Load a file", (file) => this.loadFile(file)),
      ),
      h(".group", field("Miners", fields.miners), field("Strategy", fields.strategy)),
      h(".group", field("Minutes", fields.minutes), field("Step delay, ms", fields.step_delay_ms)),
    ];
    const more = button("More", "settings", () => showSettings(watch));
    // The arena's server is there for this one game, and ends when its page has gone.
    const quit =
      watch.match === ARENA ? button("Quit", null, () => server.quit()) : link("Quit", null, "#");
    this.#arranging = [this.#start, this.#stop, ...settings, more];
    this.element = h(
      "section.panel.controls",
      { "aria-label": "Owner's controls", hidden: true },
      h(".group", this.#start, this.#pause, this.#step, this.#stop),
      this.#pace,
      settings,
      h(".group.last", more, quit),
    );
    const press =
      (...buttons) =>
      () =>
        watch.owner && buttons.find((one) => !one.disabled && !one.hidden)?.click();
    shortcuts(signal, { " ": press(this.#pause, this.#start), ".": press(this.#step) });
    server.whenOnline(signal, () => this.#fetchOffer().catch(refusalOf));
    signal.addEventListener("abort", () => this.#leaveRunning().catch(refusalOf));
  }

  show({ state, settings }) {
    this.element.hidden = !this.#watch.owner;
    for (const part of this.#arranging) part.hidden = settings.lineup;
    this.#pace.hidden = settings.clock !== "lockstep";
    const [paused, underWay] = [state === "paused", isUnderWay({ state })];
    this.#start.disabled = underWay || this.#starting;
    this.#pause.disabled = !underWay;
    this.#step.disabled = !paused;
    this.#stop.disabled = state === "waiting" && !this.#starting;
    // Between a final's rounds it loses nothing, and lets bots join.
    const stop = settings.final && state === "over" ? "Next round" : "Stop";
    if (this.#stop.lastChild.data !== stop) this.#stop.lastChild.data = stop;
    this.#showPause(paused, () => (paused ? [icon("play"), "Continue"] : [icon("pause"), "Pause"]));

    for (const [name, input] of Object.entries(this.#fields)) {
      const value = settings[name];
      if (this.#given.get(name) === value) continue;
      this.#given.set(name, value);
      if (name === "maze") choose(input, mazeOptions(this.#offer), value);
      else if (name === "strategy") choose(input, options(this.#offer.strategies), value);
      else if (name === "pace_ms") choose(input, paceOptions(value), value);
      else input.value = name === "minutes" ? Number(value.toFixed(5)) : value;
    }
  }

  async loadFile(file) {
    const { match, owner, view } = this.#watch;
    if (!owner) throw new Refusal("forbidden", "Only the owner of this match can load a maze.");
    if (!(await isWanted(view, "maze"))) return;
    const send = (maze_bytes) => askAsideAbout(match, "configure", { maze_bytes });
    const loading = sendFile(file, send).then(({ warnings }) => warn(warnings));
    this.#hitches.set("maze", loading.catch(refusalOf));
    await loading;
  }

  /** A mine that was opened elsewhere would be closed for want of a spectator. */
  async #leaveRunning() {
    const { match, view } = this.#watch;
    if (heldOf(match).token && isUnderWay(view))
      await askAbout(match, "configure", { unattended: true });
  }

  #ask(op) {
    return askAbout(this.#watch.match, op);
  }

  #pauseOrContinue() {
    return this.#ask(this.#watch.view.state === "paused" ? "continue" : "pause");
  }

  async #startRound() {
    this.#starting = true;
    this.show(this.#watch.view);
    try {
      // A field that was left for this button has its request on the way, and that goes first.
      const hitch = (await Promise.all(this.#hitches.values())).find(Boolean);
      this.#hitches.clear();
      if (hitch)
        throw new Refusal(
          "bad_request",
          `Not started. ${hitch.message} Start again to go on without that change.`,
        );
      await askAsideAbout(this.#watch.match, "start");
    } finally {
      this.#starting = false;
      this.show(this.#watch.view);
    }
  }

  async #configure(name, input) {
    const revert = () => {
      this.#given.delete(name);
      this.show(this.#watch.view);
    };
    try {
      const value = name === "pace_ms" ? Number(input.value) : valueIn(input);
      const { view } = this.#watch;
      const isOwnMaze = this.#fields.maze.querySelector("option:disabled") !== null;
      const slip = this.#stepped && { isOwnMaze };
      if (!(await isWanted(view, name, value, slip))) return revert();
      const { warnings } = await askAbout(this.#watch.match, "configure", { [name]: value });
      if (name === "maze") warn(warnings);
    } catch (error) {
      revert();
      throw error;
    }
  }

  async #fetchOffer() {
    this.#offer = await list();
    this.#given.delete("maze");
    this.#given.delete("strategy");
    this.show(this.#watch.view);
  }
}

/** A maze from a file is shown among those on offer, but cannot be asked for by name. */
function choose(select, offered, current) {
  fill(select, offered).value = current;
  if (select.selectedIndex >= 0) return;
  select.prepend(h("option", { selected: true, disabled: true }, current || "from a file"));
}
