// One race of drunkards, played from the server's result.

import { badge, badgesFor } from "../parts/badges.js";
import { h, refilling, setText, wantsStillness } from "../parts/dom.js";
import { save } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { Transport } from "../parts/transport.js";
import { button, facts, panel } from "../parts/widgets.js";
import { counted, listed, number } from "../parts/words.js";
import { Trails, trailOf } from "./trails.js";

const RACE_SECONDS = 10;
const SLOWEST_RATE = 4;
const REPEATS_LISTED = 1000;

const corner = ([avenue, street]) => `avenue ${avenue}, street ${street}`;

/** {scene, side, transport}: the parts of the screen that show it, from a transport's bookmark on. */
export function race(signal, result, bookmark) {
  const badges = badgesFor(result.walkers.map((walker) => walker.name));
  const walkers = result.walkers.map((walker) => ({
    ...walker,
    ...trailOf(walker.path),
    badge: badges.get(walker.name),
  }));
  const { steps } = walkers[0];
  const trails = new Trails(signal, walkers);
  const lanes = walkers.map(laneOf);
  const ending = h(".slot.first", { "aria-live": "polite" });
  const details = h(".slot");
  const [showEnding, showDetails] = [refilling(ending), refilling(details)];
  const longest = Math.max(...walkers.map(farthestOf), 1);

  const seek = (position) => {
    const [step, over] = [Math.floor(position), position >= steps];
    trails.show(position);
    for (const lane of lanes) lane.show(step, longest);
    showEnding(over, () => over && resultCard(result));
    showDetails(over, () => over && walkers.map(detailsCard));
  };
  const transport = new Transport(signal, {
    length: steps,
    rate: Math.max(steps / RACE_SECONDS, SLOWEST_RATE),
    seek,
    step: (direction) => {
      const position = Math.max(0, Math.min(Math.floor(transport.position) + direction, steps));
      seek(position);
      return position;
    },
    describe: (position) => number(Math.floor(position)),
  });
  transport.element.append(button("To the end", null, () => transport.seek(steps)));
  transport.resume(bookmark ?? (wantsStillness.matches ? { position: steps, playing: false } : {}));

  const standings = h(
    "ol.lanes",
    lanes.map((lane) => lane.element),
  );
  return {
    transport,
    scene: [trails.element, transport.element],
    side: [ending, panel("standings", "Blocks from the start", standings), details],
  };
}

const distanceAt = ({ xs, ys }, step) => Math.abs(xs[step]) + Math.abs(ys[step]);
const farthestOf = (walker) =>
  walker.xs.reduce((far, _, step) => Math.max(far, distanceAt(walker, step)), 0);

function laneOf(walker) {
  const [bar, blocks] = [h(`span.bar.${walker.badge.hue}`), h("span.score")];
  const show = (step, longest) => {
    setText(blocks, number(distanceAt(walker, step)));
    bar.style.scale = `${distanceAt(walker, step) / longest} 1`;
  };
  return {
    show,
    element: h("li", badge(walker.badge), h("span.who", h("b", walker.name), bar), blocks),
  };
}

function resultCard(result) {
  const { winners, walkers, seed } = result;
  const blocks = counted(Math.max(...walkers.map((walker) => walker.distance)), "block");
  const verb = winners.length > 1 ? "share the win" : walkers.length > 1 ? "wins" : "has stopped";
  const saveAll = () => save(`walk-${seed}.json`, JSON.stringify(result));
  return h(
    "section.panel.result",
    { "aria-label": "Result" },
    h(".verdict", icon("trophy"), h("h2", `${listed(winners)} ${verb}`)),
    h("p", `${blocks} from the start.`),
    h("p.small", `Seed ${seed}`),
    h(".actions", button("Save the details", "save", saveAll)),
  );
}

function detailsCard({ name, badge: mark, start, end, distance, steps, unique, repeats }) {
  const lines = repeats
    .slice(0, REPEATS_LISTED)
    .map((visit) => `${corner(visit)}: ${visit[2]} times`);
  if (repeats.length > lines.length) lines.push("Save the details for the rest.");
  return h(
    "section.panel.details",
    { "aria-label": `Details of ${name}` },
    h(".title", badge(mark), h("h2", name)),
    facts([
      ["Start", corner(start)],
      ["End", corner(end)],
      ["Distance", counted(distance, "block")],
      ["Steps taken", number(steps)],
      ["Unique intersections", number(unique)],
    ]),
    h(
      "details",
      h("summary", `${number(repeats.length)} visited more than once`),
      h("pre", { tabindex: 0 }, lines.join("\n")),
    ),
  );
}
