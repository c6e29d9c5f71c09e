// Hunt the Wumpus, for the hunter and for those who watch. Both are shown the same view.

import { ask } from "../parts/dialogs.js";
import { h, refilling, shortcuts } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { telling } from "../parts/toasts.js";
import { button, field, gauge, panel, stateChip } from "../parts/widgets.js";
import { askAbout } from "../wire/server.js";
import { caveCard, endCard } from "./cards.js";
import { CaveMap } from "./map.js";
import { Seat } from "./seat.js";

const LOG_ENTRIES = 500;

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
    const act = playing && ((op, fields) => this.#act(op, fields));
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
      if (result) return endCard(result, act);
      return percept ? caveCard(percept, act) : this.#vacancyCard();
    });
    if (focused && !focused.isConnected) this.#refocus(focused.ariaLabel);
    this.#show.deck([playing, state, this.#watch.owner], () => [
      playing && state !== "over" && button("Give up and deal again", "undo", () => act("again")),
      playing && button("Leave the seat", "exit", () => this.#seat.leave()),
      this.#watch.owner &&
        !playing &&
        button("Close the match", "cross", () => askAbout(view.match, "close")),
    ]);

    if (String(moment) === String(this.#told)) return;
    if (round !== this.#told?.[0] || !percept) this.#log.replaceChildren();
    this.#told = moment;
    this.#map.show(view);
    if (percept) this.#tell(percept);
  }

  /** One at a time, each followed by a fresh view, so that the log misses none of the hunter's. */
  #act(op, fields) {
    const work = async () => {
      await this.#seat.ask(op, fields);
      await this.#watch.refresh();
    };
    this.#queue = this.#queue.then(telling(work));
  }

  #tell({ messages, warnings }) {
    const firstWarning = messages.length - warnings.length;
    const line = (text, index) =>
      h("p", index >= firstWarning && icon(warnings[index - firstWarning]), text);
    this.#log.append(h("li", messages.map(line)));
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
