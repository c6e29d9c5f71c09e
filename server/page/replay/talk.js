// One miner's requests and replies: a list of them all, and the latest in full.

import { arrange, fill, h, setText } from "../parts/dom.js";
import { button, iconButton, withKey } from "../parts/widgets.js";
import { number } from "../parts/words.js";

// A round may have a million steps, so only the rows near the window are made.
const ROWS_MADE = 30;
const ROW_EMS = 1.6;
// Browsers cap an element's height. Past this, the scroll bar moves the list by more than its pixels.
const MOST_ROWS_HIGH = 100_000;

const inFull = (message) =>
  Object.entries(message)
    .map(([name, value]) => `${name}:\u00a0${JSON.stringify(value)}`)
    .join(", ");

export class Talk {
  #steps;
  #refused;
  #taken = null;
  #timeOf;
  #goTo;
  #rows = new Map();
  #list = h("ol", { "aria-label": "Its requests and replies" });
  #sheet = h(".sheet", this.#list);
  #window = h(".steps", { tabindex: 0, onscroll: () => this.#makeRows() }, this.#sheet);
  #full = h("dl.exchange", { "aria-label": "The request and its reply", tabindex: 0 });
  #tally = h("span.small");
  #back = iconButton("Previous refusal", "previous", () => this.toRefusal(-1), "Shift-N");
  #next = button("Next refusal", "next", () => this.toRefusal(1));
  element = h(
    ".talk",
    this.#window,
    this.#full,
    h(".refusals", this.#tally, this.#back, this.#next),
  );

  /** `timeOf(step)` gives its time as text, and `goTo(step)` winds the replay to just after it. */
  constructor(steps, timeOf, goTo) {
    [this.#steps, this.#timeOf, this.#goTo] = [steps, timeOf, goTo];
    this.#refused = [...steps.keys()].filter((at) => !steps[at].reply.ok);
    this.#sheet.style.height = `${Math.min(steps.length, MOST_ROWS_HIGH) * ROW_EMS}em`;
    this.#next.classList.add("repeatable");
    this.#next.title = withKey("Next refusal", "n");
    setText(this.#tally, `${number(this.#refused.length)} of ${number(steps.length)} refused`);
    // It has no height until it is on the page, and is put there anew when its miner leaves.
    new ResizeObserver(() => this.#scrollToLatest()).observe(this.#window);
  }

  /** `taken` is how many of the steps have been played. */
  show(taken) {
    if (taken === this.#taken) return;
    this.#taken = taken;
    const step = this.#steps[taken - 1];
    const part = (term, message) => h("div", h("dt", term), h("dd", h("code", inFull(message))));
    fill(
      this.#full,
      step
        ? [part("Request", step.request), part("Reply", step.reply)]
        : h("dt", "It has not acted yet."),
    );
    this.#back.disabled = this.#refusal(-1) === undefined;
    this.#next.disabled = this.#refusal(1) === undefined;
    this.#scrollToLatest();
  }

  toRefusal(direction) {
    const step = this.#steps[this.#refusal(direction)];
    if (step) this.#goTo(step);
  }

  #refusal(direction) {
    const latest = this.#taken - 1;
    return direction > 0
      ? this.#refused.find((at) => at > latest)
      : this.#refused.findLast((at) => at < latest);
  }

  /** A row's height, how many rows the window holds, and how many pass for each pixel scrolled. */
  #measure() {
    const { clientHeight, scrollHeight } = this.#window;
    const height = this.#sheet.offsetHeight / Math.min(this.#steps.length, MOST_ROWS_HIGH);
    const held = clientHeight / height;
    const pace = Math.max(this.#steps.length - held, 0) / Math.max(scrollHeight - clientHeight, 1);
    return { height, held, pace };
  }

  #scrollToLatest() {
    if (!this.#window.clientHeight) return;
    const { held, pace } = this.#measure();
    const [top, latest] = [this.#window.scrollTop * pace, this.#taken - 1];
    if (pace && (latest < top || latest + 1 > top + held)) {
      this.#window.scrollTop = (latest - Math.floor(held / 2)) / pace;
    }
    this.#makeRows();
  }

  #makeRows() {
    const [{ height, pace }, { scrollTop }] = [this.#measure(), this.#window];
    const top = scrollTop * pace || 0;
    const first = Math.max(Math.floor(top - ROWS_MADE / 3), 0);
    this.#list.style.top = `${scrollTop - (top - first) * height}px`;
    const rows = new Map();
    for (let at = first; at < Math.min(first + ROWS_MADE, this.#steps.length); at++) {
      const row = this.#rows.get(at) ?? this.#newRow(this.#steps[at]);
      row.ariaCurrent = at === this.#taken - 1 ? "step" : null;
      rows.set(at, row);
    }
    this.#rows = rows;
    arrange(this.#list, [...rows.values()]);
  }

  #newRow(step) {
    const [{ op, to, item }, { ok, error, ahead }] = [step.request, step.reply];
    return h(
      ok ? "li" : "li.refused",
      { onclick: () => this.#goTo(step) },
      h("span", this.#timeOf(step)),
      h("b", `${op} ${to ?? item ?? ""}`),
      h("span", `${ok ? "ok" : `✕ ${error}`}${ahead ? `, ${ahead} ahead` : ""}`),
    );
  }
}
