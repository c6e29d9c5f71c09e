// The owner's buttons and fields. The server decides what is allowed; these only ask.

import { fill, h, refilling, shortcuts } from "../parts/dom.js";
import { fileButton, sendText } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { telling } from "../parts/toasts.js";
import { button, field, iconButton, link, numberInput, options } from "../parts/widgets.js";
import { Refusal } from "../wire/refusal.js";
import { askAbout, askAsideAbout, list, server } from "../wire/server.js";
import { showSettings } from "./settings.js";

export class Controls {
  #watch;
  #starting = false;
  #lastChange = null;
  #offer = { mazes: [], strategies: [] };
  // What each field was last given, so that a view does not wipe out what is being typed.
  #given = new Map();
  #fields = {
    maze: h("select"),
    miners: numberInput({ min: 0 }),
    strategy: h("select"),
    minutes: numberInput({ min: 0, step: "any" }),
    step_delay_ms: numberInput({ min: 0 }),
  };
  #start = button("Start", "play", () => this.#startRound(), "primary");
  #pause = button("Pause", "pause", () => this.#pauseOrContinue(), "wide");
  #step = iconButton("Step", "next", () => this.#ask("step"));
  #stop = button("Stop", "stop", () => this.#ask("stop"));
  #showPause = refilling(this.#pause);

  constructor(signal, watch) {
    this.#watch = watch;
    const fields = this.#fields;
    for (const [name, input] of Object.entries(fields)) {
      input.addEventListener("change", () => {
        this.#lastChange = telling(() => this.#configure(name, input))();
      });
    }
    this.element = h(
      "section.panel.controls",
      { "aria-label": "Owner's controls", hidden: true },
      h(".group", this.#start, this.#pause, this.#step, this.#stop),
      h(
        ".group",
        field("Maze", fields.maze),
        fileButton("Load a file", (file) => this.loadFile(file)),
      ),
      h(".group", field("Miners", fields.miners), field("Strategy", fields.strategy)),
      h(".group", field("Minutes", fields.minutes), field("Step delay, ms", fields.step_delay_ms)),
      h(
        ".group.last",
        button("More", "settings", () => showSettings(watch)),
        link("Quit", null, "#"),
      ),
    );
    const press =
      (...buttons) =>
      () =>
        watch.owner && buttons.find((one) => !one.disabled)?.click();
    shortcuts(signal, { " ": press(this.#pause, this.#start), ".": press(this.#step) });
    server.whenOnline(
      signal,
      telling(() => this.#fetchOffer()),
    );
  }

  show({ state, settings, duration_ms, step_delay_ms }) {
    this.element.hidden = !this.#watch.owner;
    const [paused, underWay] = [state === "paused", state === "paused" || state === "running"];
    this.#start.disabled = underWay || this.#starting;
    this.#pause.disabled = !underWay;
    this.#step.disabled = !paused;
    this.#stop.disabled = state === "waiting" && !this.#starting;
    this.#showPause(paused, () => (paused ? [icon("play"), "Continue"] : [icon("pause"), "Pause"]));

    const values = {
      ...settings,
      minutes: Number((duration_ms / 60_000).toFixed(5)),
      step_delay_ms,
    };
    for (const [name, input] of Object.entries(this.#fields)) {
      const value = values[name];
      if (this.#given.get(name) === value) continue;
      this.#given.set(name, value);
      if (name === "maze") fill(input, choices(this.#offer.mazes, value));
      else if (name === "strategy") fill(input, choices(this.#offer.strategies, value));
      else input.value = value;
    }
  }

  async loadFile(file) {
    const { match, owner } = this.#watch;
    if (!owner) throw new Refusal("forbidden", "Only the owner of this match can load a maze.");
    await sendText(file, (maze_text) => askAsideAbout(match, "configure", { maze_text }));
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
      await this.#lastChange;
      await askAsideAbout(this.#watch.match, "start");
    } finally {
      this.#starting = false;
      this.show(this.#watch.view);
    }
  }

  async #configure(name, input) {
    try {
      if (!input.validity.valid) throw new Refusal("bad_request", input.validationMessage);
      const value = input.type === "number" ? input.valueAsNumber : input.value;
      await askAbout(this.#watch.match, "configure", { [name]: value });
    } catch (error) {
      this.#given.delete(name);
      this.show(this.#watch.view);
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

/** The names on offer. A maze from a file is shown too, but cannot be asked for by name. */
function choices(names, current) {
  const other = h("option", { selected: true, disabled: true }, current || "from a file");
  return [!names.includes(current) && other, options(names, current)];
}
