// One entrant: its rating over time, and its record against each rival.

import { arrange, fill, h, refilling, setText, svg } from "../parts/dom.js";
import { lastingRows } from "../parts/rows.js";
import { link, panel } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { serverToken } from "../wire/tokens.js";
import { afterClick } from "./feed.js";
import { when } from "./heats.js";
import { entrantActions } from "./owner.js";
import { onLadder } from "./places.js";
import { marksOf } from "./ranking.js";

const SIDE = 1000;

export function entrantPane(feed, name) {
  // Only what they hold is ever replaced, so the links and buttons keep the keyboard's focus.
  const title = h("h2");
  const summary = h("p");
  const plot = h(".slot");
  const actions = h(".actions");
  const list = h("ul");
  const showActions = refilling(actions);
  const showRivals = lastingRows(list, {
    keyOf: (rival) => rival.name,
    rowOf: (rival) => h("a.row", { href: onLadder({ entrant: rival.name }) }),
    partsOf: record,
  });
  const heading = h(".title", title, link("All heats", "cross", onLadder()));
  const card = h("section.panel", { "aria-label": "Entrant" });
  const rivalsPanel = panel("rivals", "Won, drawn and lost", list);
  const element = h(".slot");

  const show = ({ standing, history, rivals }) => {
    const { rank, rating, uncertainty, heats, house } = standing;
    const marks = feed.board.standings.filter((one) => one.house && one.name !== standing.name);
    const mayEdit = serverToken() && !house;
    fill(title, standing.name, " ", marksOf(standing));
    setText(summary, `Rank ${rank} · rating ${rating} ±${uncertainty} · ${counted(heats, "heat")}`);
    fill(plot, history.length > 1 && chart(history, marks));
    showActions(standing.name, () => entrantActions(feed, standing.name));
    showRivals(rivals);
    arrange(
      card,
      [heading, summary, history.length > 1 && plot, mayEdit && actions].filter(Boolean),
    );
    arrange(element, rivals.length > 0 ? [card, rivalsPanel] : [card]);
  };
  feed.onChange(async () => {
    try {
      const career = await server.ask("entrant", { name });
      await afterClick();
      show(career);
    } catch (error) {
      if (refusalOf(error).code === "offline") throw error;
      fill(title, error.message);
      arrange(card, [heading]);
      arrange(element, [card]);
    }
  });
  return element;
}

/** Heat by heat, in a band as wide as the uncertainty, with the house teams as marks. */
function chart(history, marks) {
  const edges = (side) => history.map((one) => one.rating + side * one.uncertainty);
  const low = Math.floor(Math.min(...edges(-1)) / 50) * 50;
  const high = Math.ceil(Math.max(...edges(1)) / 50) * 50;
  const y = (rating) => Math.round((SIDE * (high - rating)) / (high - low));
  const points = (side) =>
    edges(side).map(
      (rating, at) => `${Math.round((SIDE * at) / (history.length - 1))} ${y(rating)}`,
    );
  const [first, last] = [history[0], history.at(-1)];
  const plot = svg(
    "svg.plot",
    {
      viewBox: `0 0 ${SIDE} ${SIDE}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `Its rating went from ${first.rating} to ${last.rating}`,
    },
    svg("path.area", { d: `M${[...points(1), ...points(-1).reverse()].join("L")}z` }),
    svg("path.line.hue-all", { d: `M${points(0).join("L")}` }),
  );
  // Teams whose ratings are close share one label.
  const labels = [];
  let above = -SIDE;
  for (const { name, rating } of marks.filter((one) => low < one.rating && one.rating < high)) {
    if (y(rating) - above < SIDE / 8) {
      labels.at(-1).append(`, ${name}`);
      continue;
    }
    above = y(rating);
    labels.push(h("span.mark", name));
    labels.at(-1).style.top = `${(100 * above) / SIDE}%`;
  }
  return h(
    ".chart",
    h(
      ".axes",
      h("span.top", high),
      h("span.zero", low),
      plot,
      h(".marks", labels),
      h("span.start", when(first.ended)),
      h("span.end", when(last.ended)),
    ),
  );
}

function record({ name, won, drawn, lost }) {
  const shares = Object.entries({ won, drawn, lost }).map(([kind, count]) => {
    const share = h(`i.${kind}`);
    share.style.flexGrow = count;
    return share;
  });
  return [
    h("span.entrant", name),
    h("span.shares", shares),
    h("span.tally", `${won}–${drawn}–${lost}`),
  ];
}
