// The card of a mine that waits: what starts it, the command that joins it, and a code to watch by.

import { fill, h, refilling, setText, svg } from "../parts/dom.js";
import { field, panel } from "../parts/widgets.js";
import { counted, flagsOf, quoted } from "../parts/words.js";
import { heldOf, thisTab } from "../wire/memory.js";
import { gameAddress, isPrivate, linkTo } from "../wire/reach.js";
import { refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";

// The white margin that a reader needs, in the code's own squares.
const QUIET_ZONE = 3;

export class WaitingCard {
  #watch;
  #advice = h("p");
  #command = h("code.join");
  #showCommand = refilling(this.#command);
  #key = this.#blank("Key");
  #team = this.#blank("Your team");
  #notes = h(".slot");
  #showNotes = refilling(this.#notes);
  #code = h(".slot");
  #showCode = refilling(this.#code);
  #blanks = h(".blanks", this.#team, this.#key);
  element = panel(
    "hint",
    "Waiting",
    this.#advice,
    this.#command,
    this.#blanks,
    this.#code,
    this.#notes,
  );

  constructor(watch) {
    this.#watch = watch;
  }

  show() {
    const { match, view, owner, secrets } = this.#watch;
    const { settings } = view;
    this.element.hidden = view.state !== "waiting" || settings.lineup;
    if (this.element.hidden) return;

    // A room sees a projector, and may lack what was typed into it.
    const projector = !owner && heldOf(match).watchToken !== undefined;
    const inTeams = settings.final || settings.fair_play || settings.team_size > 0;
    this.#team.hidden = !inTeams || projector;
    this.#key.hidden = !settings.keyed || owner || projector;
    this.#blanks.hidden = this.#team.hidden && this.#key.hidden;
    const typed = (blank) => blank.control.value.trim();
    const flags = {
      match,
      team: inTeams && (typed(this.#team) || "YOUR-TEAM"),
      key: settings.keyed && (secrets.key || typed(this.#key) || "KEY"),
      password: server.hello.password && (projector ? "PASSWORD" : thisTab.get("password")),
      miners: settings.final && settings.team_size > 1 && String(settings.team_size),
      // More than any final has, so that the bots stay.
      rounds: settings.final && "99",
    };
    const parts = ["mine-client bot", quoted(gameAddress()), ...flagsOf(flags)];
    // Each part is a box, so that no line breaks inside a flag.
    this.#showCommand(parts, () => parts.map((part, at) => [at > 0 && " ", h("span", part)]));
    setText(this.#advice, adviceFor(view, owner));

    const link = !settings.sealed && linkTo({ match });
    this.#showCode(link, () => link && codeFor(link));
    const notes = [
      (flags.key === "KEY" || flags.password === "PASSWORD") &&
        "The owner can tell you what the capitals stand for.",
      isPrivate() &&
        "This server listens on its own machine only, so nobody else can join or watch.",
      owner &&
        settings.sealed &&
        !settings.stays_sealed &&
        "It is sealed until the round ends. Then anyone can see the maze.",
      heldOf(match).token && "Only this tab controls it. Its token is under More.",
    ];
    this.#showNotes(notes, () => notes.map((note) => note && h("p.small", note)));
  }

  /** What is typed here goes into the command, and nowhere else. */
  #blank(label) {
    return field(label, h("input", { autocomplete: "off", oninput: () => this.show() }));
  }
}

function adviceFor({ miners, settings }, owner) {
  if (settings.seats)
    return `It starts when ${counted(settings.seats, "bot is", "bots are")} ready.`;
  if (settings.repeat)
    return "It starts by itself, round after round. Bots may join before it does.";
  if (!owner) return "Its owner starts it.";
  return miners.length
    ? "Press Start when everyone is in."
    : "Set the number of miners, or let bots join.";
}

function codeFor(link) {
  const { host, pathname, hash } = new URL(link);
  const picture = h(".code");
  const draw = ({ rows }) => {
    const runs = rows.flatMap((row, y) =>
      [...row.matchAll(/#+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
    );
    const side = rows.length + 2 * QUIET_ZONE;
    const attributes = {
      viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`,
      role: "img",
      "aria-label": "QR code of the spectators' link",
    };
    fill(picture, svg("svg", attributes, svg("path", { d: runs.join("") })));
  };
  server.ask("qr", { text: link }).then(draw, refusalOf);
  return h(
    ".invitation",
    picture,
    h("p", h("b", "Watch it"), h("a.spectators", { href: link }, host, h("wbr"), pathname + hash)),
  );
}
