// The latest heats, everyone's or one entrant's. Each replays at a click.

import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { lastingRows } from "../parts/rows.js";
import { button, panel } from "../parts/widgets.js";
import { server } from "../wire/server.js";
import { afterClick } from "./feed.js";
import { onLadder } from "./places.js";
import { changeOf } from "./ranking.js";

export const when = (seconds) =>
  new Date(seconds * 1000).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

export function heatsPane(feed, name) {
  const list = h("ol", { "aria-label": "Heats" });
  const none = h("p.small", { hidden: true }, "No heat has been played yet.");
  let shown = [];
  let oldestAsked = Infinity;
  const askFor = (before) => server.ask("heats", { name, before });
  const showRows = lastingRows(list, {
    keyOf: ({ heat, recorded }) => `${heat} ${recorded}`,
    rowOf: (heat) => cardFor(heat, name),
    partsOf: (heat) => partsOf(heat, name),
  });
  const show = (heats, more) => {
    shown = heats;
    showRows(heats);
    [older.hidden, none.hidden] = [!more, heats.length > 0];
  };
  const older = button("Older heats", null, async () => {
    const { heats, more } = await askFor(shown.at(-1).heat);
    show([...shown, ...heats], more);
    oldestAsked = shown.at(-1).heat;
  });
  older.hidden = true;
  // Newer heats never push out the one that has the keyboard's focus.
  const oldestWanted = () => {
    const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
    return Math.min(oldestAsked, shown[focused]?.heat ?? Infinity);
  };
  // All that is listed is asked for again, since a name may have changed.
  feed.onChange(async () => {
    let { heats, more } = await askFor();
    while (more && heats.at(-1).heat > oldestWanted()) {
      const next = await askFor(heats.at(-1).heat);
      [heats, more] = [[...heats, ...next.heats], next.more];
    }
    await afterClick();
    show(heats, more);
  });
  return panel(
    "heats",
    name ? "Its latest heats" : "Latest heats",
    none,
    h(".scroll", list, older),
  );
}

function cardFor({ heat, recorded }, name) {
  const href = onLadder({ heat: String(heat), entrant: name });
  return recorded ? h("a.row.heat", { href }) : h(".heat");
}

const partsOf = (heat, name) => [
  h(
    "span.title",
    h("b", `Heat ${heat.heat}`),
    h("small", `${when(heat.ended)} · ${heat.maze}`),
    heat.recorded && icon("replay"),
  ),
  placesOf(heat, name),
];

export const placesOf = (heat, name) =>
  h(
    "span.places",
    heat.places.map((place) =>
      h(
        place.name === name ? "span.place.own" : "span.place",
        h("small", place.place),
        place.name === null ? h("small.entrant", "removed") : h("span.entrant", place.name),
        place.forfeit
          ? h("span.chip.removed", { title: place.forfeit }, "forfeit")
          : h("span.haul", h("small", edgeOf(place, heat)), place.carried_out, icon("diamond")),
        changeOf(place.change),
      ),
    ),
  );

/** What told it from a team that carried out as much. */
function edgeOf(place, { places }) {
  const level = places.filter(
    (one) => one.place !== place.place && !one.forfeit && one.carried_out === place.carried_out,
  );
  const byTime = place.time_ms && level.some((one) => one.out === place.out);
  return level.length > 0 && `${place.out} out${byTime ? ` in ${place.time_ms / 1000} s` : ""} · `;
}
