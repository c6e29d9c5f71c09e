// The ladder: its board, and beside it the latest heats, one entrant, or a heat being replayed.

import { h, refilling } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { link, sign } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { server } from "../wire/server.js";
import { serverToken } from "../wire/tokens.js";
import { entrantPane } from "./entrant.js";
import { BoardFeed } from "./feed.js";
import { heatsPane } from "./heats.js";
import { invitation, projectedInvitation } from "./invitation.js";
import { ladderActions } from "./owner.js";
import { onLadder } from "./places.js";
import { Ranking } from "./ranking.js";
import { projectorPane, replayPane } from "./replays.js";

const NO_LADDER = "Start the server with mine-server --ladder DIR, and bots can climb it all term.";

export function ladderScreen(signal, place) {
  document.title = `${place.entrant ?? "Ladder"} · Diamond Mine`;
  const feed = new BoardFeed(signal);
  const element = h(".match");
  const ladder =
    "heat" in place
      ? replayPane(signal, Number(place.heat), place.entrant)
      : page(signal, feed, place);
  const show = refilling(element);
  feed.onBoard(() => show(true, () => ladder));
  feed.onBoard(following(place));
  feed.onAbsence(() => show(false, () => sign("trophy", "This server has no ladder", NO_LADDER)));
  server.whenOnline(signal, () => feed.refresh());
  return { element };
}

/** The page of an entrant who is renamed moves to the new name. */
function following(place) {
  let id;
  return ({ standings }) => {
    id ??= standings.find((one) => one.name === place.entrant)?.entrant;
    const entrant = standings.find((one) => one.entrant === id)?.name;
    if (entrant && entrant !== place.entrant && !place.heat)
      location.replace(onLadder({ entrant }));
  };
}

function page(signal, feed, place) {
  const onProjector = "projector" in place;
  const ranking = new Ranking(signal, place.entrant, onProjector);
  const [summary, notice, hint] = [h("p"), h(".slot", { role: "alert" }), h(".slot")];
  const [showSummary, showNotice, showHint] = [summary, notice, hint].map(refilling);
  feed.onBoard((board) => {
    ranking.show(board);
    const words = summaryOf(board);
    showSummary(words, () => words);
    showNotice(board.notice, () => board.notice && h("p.notice", icon("warning"), board.notice));
    showHint(true, onProjector ? projectedInvitation : invitation);
  });
  // Whether the token is the owner's is known only once the server has been reached.
  const actions = h(".actions");
  const showActions = refilling(actions);
  feed.onBoard(() => showActions(Boolean(serverToken()), () => actionsOf(feed, onProjector)));
  const heading = h("header.heading", h(".name", h("h1", "Ladder"), summary), actions);
  if (onProjector) {
    const column = h(".stack", heading, notice, ranking.element, hint);
    return h(".ladder.projected", column, projectorPane(signal, feed));
  }
  const panes =
    place.entrant === undefined
      ? h(".stack", hint, heatsPane(feed))
      : h(".stack.career", entrantPane(feed, place.entrant), heatsPane(feed, place.entrant));
  return h(".ladder", heading, notice, ranking.element, panes);
}

function actionsOf(feed, onProjector) {
  if (onProjector) return link("Stop", "stop", onLadder());
  return [
    serverToken() && ladderActions(feed),
    h("span.for-projectors", link("Projector", "projector", onLadder({ projector: "" }))),
  ];
}

function summaryOf({ standings, rated, playing, queued }) {
  const entrants = standings.filter((standing) => !standing.house).length;
  const parts = [
    counted(entrants, "entrant"),
    counted(rated, "heat"),
    playing.length && `${playing.length} playing`,
    queued.length && `${queued.length} waiting`,
  ];
  return parts.filter(Boolean).join(" · ");
}
