// What stands beside the map: the cave with its tunnels, or the end of the hunt.

import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { button, facts } from "../parts/widgets.js";
import { counted } from "../parts/words.js";

const ENDINGS = {
  won: ["trophy", "Every wumpus is captured"],
  pit: ["pit", "Lost in the pit"],
  mauled: ["wumpus", "Mauled by a wumpus"],
  out_of_grenades: ["grenade", "Out of grenades"],
  gave_up: ["cross", "The hunt was given up"],
};

const caveName = ({ number, name }) => (number === null ? "unknown" : `${name} (${number})`);

/** The last event, for a small screen, where the log is out of sight. */
const lastEvent = ({ messages, warnings }) =>
  h("p.last-event", messages.slice(0, messages.length - warnings.length).join(" "));

/** A spectator's card has no `act`, and so no buttons. */
export function caveCard(percept, act) {
  const { cave, warnings, tunnels } = percept;
  const chips = warnings.map((warning) => h(`span.chip.${warning}`, icon(warning), warning));
  const way = (end, index) => {
    const tunnel = index + 1;
    const choice = (op, label, picture, kind) => {
      const element = button(label, picture, () => act(op, { tunnel }), kind);
      element.ariaLabel = `${label}, tunnel ${tunnel}`;
      return element;
    };
    return h(
      "li",
      h("span.badge.tunnel", tunnel),
      h(end.number === null ? "span.end.unknown" : "span.end", caveName(end)),
      act && [choice("move", "Move", null, "primary"), choice("toss", "Toss", "grenade")],
    );
  };
  return h(
    "section.panel.cave",
    { "aria-label": "This cave" },
    h("h2", `Cave ${cave.number}`),
    h("h3", cave.name),
    h(".omens", chips.length ? chips : h("span.chip", icon("tick"), "all quiet")),
    lastEvent(percept),
    h("ol.tunnels", tunnels.map(way)),
    act &&
      h(
        "p.small.keys",
        "Keys: ",
        h("kbd", "m"),
        " or ",
        h("kbd", "t"),
        ", then the tunnel's number.",
      ),
  );
}

export function endCard({ outcome, captured, tossed, seed, placement, names }, percept, act) {
  const [picture, verdict] = ENDINGS[outcome];
  const named = (number) => caveName({ number, name: names[number] });
  const tally = `${captured} of ${counted(placement.wumpi.length, "wumpus", "wumpi")} captured`;
  return h(
    "section.panel.result",
    { "aria-label": "Result" },
    h(".verdict", icon(picture), h("h2", verdict)),
    percept && lastEvent(percept),
    h("p", `${tally}, ${counted(tossed, "grenade")} tossed. Where everything began:`),
    facts([
      ...placement.wumpi.map((lair) => ["Wumpus", named(lair)]),
      ["Bats", named(placement.bats)],
      ["Pit", named(placement.pit)],
    ]),
    h("p.small", `Seed ${seed}`),
    act &&
      h(
        ".actions",
        button("New hunt", "play", () => act("again"), "primary"),
        button("The same again", "undo", () => act("again", { same: true })),
      ),
  );
}
