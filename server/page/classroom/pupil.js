// @ts-check
// What the teacher sees of one student's work on one assignment.

import { h, refilling } from "../parts/dom.js";
import { link, panel } from "../parts/widgets.js";
import { teacherToken } from "./account.js";
import { request } from "./asking.js";
import { decisionsPanel, historyPanel, partnersOf } from "./decisions.js";
import { follow } from "./feed.js";
import { inClass, noticeSlot, paneHeading } from "./frame.js";
import { newsOfSheet, readSheet, remarksPanel } from "./sheet.js";
import { workPane } from "./versions.js";
import { dueWords } from "./wording.js";

/** @import { Decided, MarkedGame, MarkSheet, OwnWork } from "./shapes.js" */

/**
 * @param {AbortSignal} signal
 * @param {string} assignment
 * @param {string} student Their id.
 */
export function pupilPane(signal, assignment, student) {
  const whose = { token: teacherToken(), assignment, name: student };
  const heading = paneHeading(link("Back to the table", "book", inClass({ assignment })));
  const notice = noticeSlot();
  const remarks = h(".slot");
  const games = h(".slot");
  const [showRemarks, showGames] = [remarks, games].map(refilling);
  const versions = workPane(whose);
  const decisions = decisionsPanel(() => refresh());
  const history = historyPanel();
  const body = h(
    ".halves",
    { hidden: true },
    h(".column", versions.elements, games),
    h(".column", remarks, decisions.element, history.element),
  );

  /** @type {(game: MarkedGame, index: number) => HTMLElement} */
  const gameRow = ({ part, maze, seed, fault, recorded }, index) =>
    h(
      "li",
      h(
        ".who",
        h("p.chips", h("b", part ?? maze), h("small", `seed ${seed}`)),
        fault && h("pre.fault", fault),
      ),
      recorded && link("Replay", "replay", inClass({ assignment, student, game: String(index) })),
    );

  /** @param {[MarkSheet, OwnWork]} both */
  const show = ([sheet, work]) => {
    const { name, id, group } = work.student;
    const played = work.marks?.games ?? [];
    const own = remarksOn(sheet, id);
    const partners = partnersOf(sheet, work);
    /** @param {Decided} one */
    const concerns = (one) =>
      one.student === id || (one.what === "due" && partners.includes(one.student ?? ""));
    body.hidden = false;
    const identity = group ? `${id} · group ${group}` : id;
    heading.show(name, identity, `${work.title}. ${dueWords(work)}.`);
    notice.show(sheet.problem && `Marking is held up. ${sheet.problem}`);
    versions.show(work);
    showRemarks(own, () => own.length > 0 && remarksPanel(own));
    showGames(
      played,
      () => played.length > 0 && panel("games", "Games", h("ol.lines-of", played.map(gameRow))),
    );
    decisions.show(sheet, work);
    history.show(sheet, sheet.decisions.filter(concerns));
  };
  const refresh = follow(signal, {
    read: () => Promise.all([readSheet(assignment), request("work", whose)]),
    show,
    wait: ([sheet], stale) => newsOfSheet(sheet, stale),
    refuse: ({ message }) => notice.show(message),
  });
  return [heading.element, notice.element, body];
}

/**
 * A remark about an entrant begins with its name in the standings.
 * @param {MarkSheet} sheet
 * @param {string} id
 */
function remarksOn({ standings, remarks }, id) {
  const name = standings.find((standing) => standing.id === id)?.name;
  const beginnings = [": ", ", in ", " has no mark.", " got 0 for "].map((rest) => name + rest);
  return remarks.filter((remark) => name && beginnings.some((words) => remark.startsWith(words)));
}
