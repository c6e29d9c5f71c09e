// @ts-check
// One of the bench's tabs. It remembers what it shows, but shows it only while it is in view.

import { fill, h } from "../parts/dom.js";

/** @typedef {(signal: AbortSignal) => unknown} Maker */

export class Pane {
  /** What stays above whatever it shows. */
  head = h(".slot");
  #scene = h(".scene-holder");
  /** @type {Maker} */
  #make = () => null;
  #visit = AbortSignal.abort();
  #shown = new AbortController();

  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.element = h(
      ".bench-pane",
      { role: "tabpanel", "aria-label": name },
      this.head,
      this.#scene,
    );
  }

  /** @param {AbortSignal} signal It is in view until this ends. */
  visit(signal) {
    this.#visit = signal;
    this.show(this.#make);
  }

  /** @param {Maker} make Gives the elements, now and each time that it comes into view. */
  show(make) {
    this.#make = make;
    this.#shown.abort();
    const shown = new AbortController();
    this.#shown = shown;
    this.#visit.addEventListener("abort", () => shown.abort(), { signal: shown.signal });
    if (!this.#visit.aborted) fill(this.#scene, make(shown.signal));
  }

  /** @param {Element} element It goes below what is shown now. */
  append(element) {
    const make = this.#make;
    this.show((signal) => [make(signal), element]);
  }

  /** In one column it is below the fold. */
  reveal() {
    if (!this.#visit.aborted) this.#scene.scrollIntoView({ block: "nearest" });
  }

  /** Hears that another bot has been opened. */
  hearOfBot() {}
}
