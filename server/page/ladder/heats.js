// The latest heats, everyone's or one entrant's. Each replays at a click.

import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { button, panel } from "../parts/widgets.js";
import { server } from "../wire/server.js";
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
  const older = button("Older heats", null, () => load(oldest));
  let [oldest, pages] = [undefined, 0];
  const load = async (before) => {
    const { heats } = await server.ask("heats", { name, before });
    const cards = heats.map((heat) => card(heat, name));
    fill(list, before ? [...list.children] : [], cards);
    pages = before ? pages + 1 : 1;
    oldest = heats.at(-1)?.heat;
    older.hidden = !(oldest > 1);
    none.hidden = list.children.length > 0;
  };
  older.hidden = true;
  // Somebody who is reading further back is left in peace.
  feed.onChange(async () => pages > 1 || load());
  return panel(
    "heats",
    name ? "Its latest heats" : "Latest heats",
    none,
    h(".scroll", list, older),
  );
}

function card(heat, name) {
  const parts = [
    h(
      "span.title",
      h("b", `Heat ${heat.heat}`),
      h("small", `${when(heat.ended)} · ${heat.maze}`),
      heat.recorded && icon("replay"),
    ),
    placesOf(heat, name),
  ];
  const href = onLadder({ heat: String(heat.heat) });
  return h("li", heat.recorded ? h("a.row.heat", { href }, parts) : h(".heat", parts));
}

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
          : h("span.haul", place.carried_out, icon("diamond")),
        changeOf(place.change),
      ),
    ),
  );
