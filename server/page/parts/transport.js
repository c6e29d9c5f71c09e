// Play, pause, step, scrub and speed, for anything with a start and an end.

import { fill, h, setText, shortcuts } from "./dom.js";
import { icon } from "./icons.js";
import { iconButton, withKey } from "./widgets.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
// After a stay in a hidden tab it goes on from where it was.
const LONGEST_FRAME_MS = 250;

export class Transport {
  position = 0;
  playing = false;
  #show;
  #frame;
  #time = h("span.time");

  /**
   * `rate` is in positions a second, at speed 1. `seek(position)` shows a position,
   * `step(1 or -1)` shows the next or last thing and returns its position, `describe` names one.
   * It may have `onPlay()`, which hears of each start and stop, and `onEnd()`.
   */
  constructor(signal, show) {
    this.#show = show;
    this.toggle = iconButton("Play", "play", () => this.play(!this.playing), "Space");
    this.toggle.classList.add("primary");
    const oninput = () => this.seek(this.slider.valueAsNumber);
    const range = { type: "range", min: 0, max: show.length, value: 0, "aria-label": "Position" };
    this.slider = h("input", { ...range, oninput, onpointerdown: () => this.play(false) });
    const speeds = SPEEDS.map((value) =>
      h("option", { value, selected: value === 1 }, `${value}×`),
    );
    this.speeds = h("select", { "aria-label": "Speed" }, speeds);
    this.element = h(
      ".panel.transport",
      { role: "group", "aria-label": "Playback" },
      iconButton("Step back", "previous", () => this.#step(-1), "comma"),
      this.toggle,
      iconButton("Step forward", "next", () => this.#step(1), "full stop"),
      this.slider,
      this.#time,
      this.speeds,
    );
    const jump = (part) => () => this.seek(this.position + show.length * part);
    shortcuts(signal, {
      " ": () => this.play(!this.playing),
      ",": () => this.#step(-1),
      ".": () => this.#step(1),
      ArrowLeft: jump(-0.02),
      ArrowRight: jump(0.02),
      Home: jump(-1),
      End: jump(1),
    });
    signal.addEventListener("abort", () => cancelAnimationFrame(this.#frame));
  }

  get speed() {
    return Number(this.speeds.value);
  }

  get bookmark() {
    return { position: this.position, speed: this.speed, playing: this.playing };
  }

  /** Goes on from a bookmark. What that leaves out is as at the start. */
  resume({ position = 0, speed = 1, playing = true }) {
    this.speeds.value = speed;
    this.seek(position);
    this.play(playing);
  }

  seek(position) {
    this.#place(Math.max(0, Math.min(position, this.#show.length)));
    this.#show.seek(this.position);
  }

  play(playing) {
    cancelAnimationFrame(this.#frame);
    if (playing && this.position >= this.#show.length) this.seek(0);
    if (playing) this.#advance(performance.now());
    if (playing === this.playing) return;
    this.playing = playing;
    const label = playing ? "Pause" : "Play";
    const title = withKey(label, "Space");
    Object.assign(fill(this.toggle, icon(label.toLowerCase())), { title, ariaLabel: label });
    this.#show.onPlay?.();
  }

  /** `show()` shows something, and returns its position. */
  stopAt(show) {
    this.play(false);
    this.#place(show());
  }

  #advance(then) {
    this.#frame = requestAnimationFrame(() => {
      const now = performance.now();
      const seconds = Math.min(now - then, LONGEST_FRAME_MS) / 1000;
      this.seek(this.position + seconds * this.#show.rate * this.speed);
      if (this.position < this.#show.length) this.#advance(now);
      else {
        this.play(false);
        this.#show.onEnd?.();
      }
    });
  }

  #step(direction) {
    this.stopAt(() => this.#show.step(direction));
  }

  #place(position) {
    const { describe, length } = this.#show;
    this.position = this.slider.value = position;
    this.slider.setAttribute("aria-valuetext", describe(position));
    setText(this.#time, `${describe(position)} / ${describe(length)}`);
  }
}
