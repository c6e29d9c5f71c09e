// Diamonds over time: everyone's, each leading team's, and the chosen miner's.

import { h, refilling, setText, svg } from "../parts/dom.js";
import { panel } from "../parts/widgets.js";
import { clock, number } from "../parts/words.js";
import { elapsedIn, minedBy } from "./haul.js";
import { teamsOf } from "./teams.js";

// As many as there are colours.
const MOST_TEAMS = 8;
const SIDE = 1000;

/** The next of 10, 15, 20, 30, 40, 60, 80, 100, ..., so that an axis seldom changes. */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return unit * [1, 1.5, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value);
}

export class Chart {
  #plot = svg("svg.plot", {
    viewBox: `0 0 ${SIDE} ${SIDE}`,
    preserveAspectRatio: "none",
    role: "img",
  });
  #top = h("span.top");
  #start = h("span.start");
  #end = h("span.end");
  #legend = h("ul.legend");
  #showLegend = refilling(this.#legend);
  element = panel(
    "chart",
    "Diamonds over time",
    h(".axes", this.#top, h("span.zero", "0"), this.#plot, this.#start, this.#end),
    this.#legend,
  );

  show(view, haul, chosen, badgeOf) {
    const now = elapsedIn(view);
    const series = [{ name: "All", hue: "hue-all", miners: view.miners }];
    const teams = teamsOf(view.miners).slice(0, MOST_TEAMS);
    for (const { team, members } of teams.sort(
      (a, b) => a.members[0].player - b.members[0].player,
    )) {
      series.push({ name: team, hue: badgeOf({ team }).hue, miners: members });
    }
    if (chosen) series.push({ name: chosen.name, hue: "hue-chosen", miners: [chosen] });

    const mined = minedBy(view.miners);
    const top = roundUp(mined);
    const ended = view.state === "over";
    const room = Math.min(haul.since + roundUp((now - haul.since) / 1000) * 1000, view.duration_ms);
    const end = ended ? now : room;
    const x = (ms) => Math.round(((ms - haul.since) / (end - haul.since || 1)) * SIDE);
    const y = (count) => Math.round(SIDE - (count / top) * SIDE);
    const lines = series.map(({ hue, miners }, index) => {
      const [first, ...rest] = haul.curve(miners, now);
      const steps = rest.map(([ms, count]) => `H${x(ms)}V${y(count)}`).join("");
      return svg(`path.line.dash-${index}.${hue}`, { d: `M0 ${y(first[1])}${steps}H${x(now)}` });
    });
    const area = svg("path.area", { d: `${lines[0].getAttribute("d")}V${SIDE}H0z` });
    this.#plot.replaceChildren(area, ...lines);
    this.#plot.setAttribute("aria-label", `${mined} mined after ${clock(now / 1000)}`);
    setText(this.#top, number(top));
    setText(this.#start, clock(haul.since / 1000));
    setText(this.#end, clock(end / 1000));

    const keys = series.length > 1 ? series.map(({ name, hue }) => [name, hue]) : [];
    this.#showLegend(keys, () =>
      keys.map(([name, hue], index) => {
        const sample = svg(`path.line.dash-${index}.${hue}`, { d: "M0 4H28" });
        return h("li", svg("svg", { viewBox: "0 0 28 8", "aria-hidden": "true" }, sample), name);
      }),
    );
  }
}
