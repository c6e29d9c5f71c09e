// Hunt the Wumpus, for the hunter and for those who watch. Both are shown the same view.

import { ask, confirmed } from "../parts/dialogs.js";
import { h, refilling, shortcuts } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { telling } from "../parts/toasts.js";
import { button, field, gauge, panel, stateChip } from "../parts/widgets.js";
import { heldOf, hold } from "../wire/memory.js";
import { Refusal } from "../wire/refusal.js";
import { askAbout } from "../wire/server.js";
import { caveCard, endCard } from "./cards.js";
import { CaveMap } from "./map.js";
import { Seat } from "./seat.js";

const LOG_ENTRIES = 500;
// A tap that was meant for the last card must not wipe a result that has just come up.
const RESULT_GUARDED_MS = 500;

export class HuntScreen {
  #watch;
  #seat;
  #map;
  #heading = h("header.heading");
  #card = h(".slot");
  #deck = h(".actions");
  #log = h("ol", { role: "log", tabindex: 0, "aria-label": "What has happened" });
  #show = {
    heading: refilling(this.#heading),
    card: refilling(this.#card),
    deck: refilling(this.#deck),
  };
  #told = null;
  #toldAt = 0;
  #pressed = false;
  #queue = Promise.resolve();

  constructor(signal, watch) {
    this.#watch = watch;
    this.#map = new CaveMap(signal);
    this.#seat = new Seat(signal, watch.match, () => signal.aborted || this.show(watch.view));
    this.element = h(
      ".stage.hunt",
      this.#heading,
      h(".scene", this.#map.element),
      h(".side", this.#card, panel("log", "Log", this.#log), this.#deck),
    );
    this.#listenForKeys(signal);
  }

  show(view) {
    const { title, state, caves, hunter, round, actions, percept, result } = view;
    const playing = this.#seat.taken && hunter !== null;
    const act = playing && ((op, fields) => this.#press(op, fields));
    const moment = [round, actions, state, hunter];

    this.#show.heading(moment, () => [
      h(
        ".name",
        h("h1", title),
        h(
          "p",
          stateChip(state),
          [caves, hunter, hunter && `game ${round}`].filter(Boolean).join(" · "),
        ),
      ),
      percept && huntGauges(view),
    ]);
    const focused = this.#card.contains(document.activeElement) && document.activeElement;
    this.#show.card([moment, playing, this.#seat.online], () => {
      if (result) return endCard(result, percept, act);
      return percept ? caveCard(percept, act) : this.#vacancyCard();
    });
    if (focused && !focused.isConnected) this.#refocus(focused.ariaLabel);
    this.#show.deck([playing, state, this.#watch.owner], () => [
      playing &&
        state !== "over" &&
        button("Give up", "cross", () => this.#giveUp(() => act("concede"))),
      playing && button("Leave the seat", "exit", () => this.#giveUp(() => this.#seat.leave())),
      this.#watch.owner &&
        !playing &&
        button("Close the match", "cross", () => this.#giveUp(() => askAbout(view.match, "close"))),
    ]);

    if (String(moment) === String(this.#told)) return;
    [this.#told, this.#toldAt] = [moment, performance.now()];
    this.#map.show(view);
    this.#tell(view);
    if (result) this.#card.scrollIntoView({ block: "nearest" });
  }

  /** A button was meant for the cave that it was shown in, so a second press does not wait its turn. */
  async #press(op, fields) {
    const guarded = this.#watch.view.result && performance.now() - this.#toldAt < RESULT_GUARDED_MS;
    if (this.#pressed || guarded) return;
    this.#pressed = true;
    await this.#act(op, fields);
    this.#pressed = false;
  }

  /** One at a time, each followed by a fresh view, so that the log misses none of the hunter's. */
  #act(op, fields) {
    const work = async () => {
      if (this.#watch.view.result && op !== "again") {
        throw new Refusal("over", "This hunt is over. Press New hunt for another.");
      }
      await this.#seat.ask(op, fields);
      await this.#watch.refresh();
    };
    this.#queue = this.#queue.then(telling(work));
    return this.#queue;
  }

  async #giveUp(action) {
    const { state, actions } = this.#watch.view;
    const question = {
      title: "Give up this hunt?",
      text: "It counts as lost.",
      verb: "Give it up",
    };
    if (state !== "running" || !actions || (await confirmed(question))) await action();
  }

  /** The server has only the last event, so the tab keeps the others for when it comes back. */
  #tell({ match, round, actions, percept }) {
    const kept = heldOf(match).log;
    const earlier =
      kept?.round === round ? kept.entries.filter((entry) => entry.actions < actions) : [];
    const { messages, warnings } = percept ?? {};
    const entries = percept
      ? [...earlier.slice(-LOG_ENTRIES), { actions, messages, warnings }]
      : [];
    hold(match, { log: { round, entries } });
    // Only what is new is added, so that a screen reader reads no more than that.
    if (!earlier.length) this.#log.replaceChildren();
    const shown = Number(this.#log.lastChild?.dataset.actions ?? -1);
    this.#log.append(...entries.filter((entry) => entry.actions > shown).map(logEntry));
    if (this.#log.children.length > LOG_ENTRIES) this.#log.firstChild.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  #refocus(label) {
    const buttons = [...this.#card.querySelectorAll("button")];
    (buttons.find((one) => one.ariaLabel === label) ?? buttons[0])?.focus({ preventScroll: true });
  }

  #vacancyCard() {
    const askForSeat = () =>
      ask({
        title: "Take the seat",
        fields: [
          field("Your name", h("input", { name: "name", maxlength: 40, placeholder: "hunter" })),
          field("The match's key, if it has one", h("input", { name: "key", autocomplete: "off" })),
        ],
        verb: "Hunt",
        action: ({ name, key }) => this.#seat.take(name, key),
      });
    const take = button("Take the seat", "wumpus", askForSeat, "primary");
    take.disabled = !this.#seat.online;
    return panel("hint", "Waiting", h("p", "Nobody is hunting here."), h(".actions", take));
  }

  /** As in the terminal: m or t, then a digit. A digit alone does nothing, since a slip can kill. */
  #listenForKeys(signal) {
    const arm = (op) => {
      if (op) this.element.dataset.armed = op;
      else delete this.element.dataset.armed;
    };
    const fire = ({ key }) => {
      const op = this.element.dataset.armed;
      arm(null);
      if (op && this.#seat.taken) this.#act(op, { tunnel: Number(key) });
    };
    const digits = Object.fromEntries([..."123456789"].map((digit) => [digit, fire]));
    shortcuts(signal, {
      m: () => arm("move"),
      t: () => arm("toss"),
      Escape: () => arm(null),
      ...digits,
    });
  }
}

const huntGauges = ({ percept: { captured, tossed, grenades }, visited }) =>
  h(
    ".gauges",
    gauge("Captured", icon("wumpus"), h("b", captured)),
    gauge("Tossed", icon("grenade"), h("b", tossed)),
    grenades !== undefined && gauge("Grenades left", icon("grenade"), h("b", grenades)),
    gauge("Caves seen", icon("eye"), h("b", visited.length)),
  );

function logEntry({ actions, messages, warnings }) {
  const firstWarning = messages.length - warnings.length;
  const line = (text, index) =>
    h("p", index >= firstWarning && icon(warnings[index - firstWarning]), text);
  return h("li", { "data-actions": actions }, messages.map(line));
}
