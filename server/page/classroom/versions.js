// @ts-check
// One student's work on one assignment: the mark, the latest points, and each version.

import { h, refilling } from "../parts/dom.js";
import { fileOf, save } from "../parts/files.js";
import { lastingRows } from "../parts/rows.js";
import { button, panel } from "../parts/widgets.js";
import { requestAside } from "./asking.js";
import { markCard, pointsCard } from "./points.js";
import { pageButton, showCode } from "./viewers.js";
import { localTime, pointsWords, signed } from "./wording.js";

/** @import { HandedIn, OwnWork, Whose } from "./shapes.js" */

/**
 * @typedef {{version: HandedIn, counts: boolean, points: string, by: ?string}} Row
 * @param {Whose} whose
 * @param {(version: number) => Promise<void>} [openInWorkshop] A student may, and a teacher may not.
 */
export function workPane(whose, openInWorkshop) {
  const mark = h(".slot");
  const latest = h(".slot");
  const list = h("ol.lines-of");
  const none = h("p.small", "Nothing has been handed in.");
  const [showMark, showLatest] = [mark, latest].map(refilling);
  let stem = "";

  /** @param {number} version */
  const download = async (version) => {
    const { zip } = await requestAside("download", { ...whose, version });
    const file = fileOf(zip, `${stem}-v${version}.zip`);
    save(file.name, file);
  };
  /** @param {HandedIn} handedIn */
  const actionsOf = ({ version, state }) => {
    const onceMarked = [
      pageButton(whose, version),
      button("Code", "pencil", () => showCode(whose, version)),
      openInWorkshop && button("Open in the workshop", "hammer", () => openInWorkshop(version)),
    ];
    const always = button("Download", "save", () => download(version));
    return h(".actions", state === "marked" && onceMarked, always);
  };
  const showRows = lastingRows(list, {
    keyOf: (/** @type {Row} */ row) => row.version.version,
    rowOf: () => h(".spread"),
    partsOf: (/** @type {Row} */ row) => [summaryOf(row), actionsOf(row.version)],
  });

  /** @param {OwnWork} work */
  const show = (work) => {
    const { marks, versions, student } = work;
    const last = versions.at(-1);
    stem = "key" in whose ? work.assignment : `${work.assignment}-${student.name}`;
    showMark([marks, work.out_of], () => marks && markCard(work, marks, whose));
    showLatest([last, !marks, work.title], () => last && !marks && pointsCard(last, work));
    none.hidden = Boolean(last);
    showRows(
      versions.toReversed().map((version) => ({
        version,
        counts: marks?.version === version.version,
        points: pointsWords(version, work),
        by: version.by === student.name ? null : version.by,
      })),
    );
  };
  return { elements: [mark, latest, panel("versions", "Versions", none, list)], show };
}

/** @param {Row} row */
function summaryOf({ version: { version, at, late, penalty }, counts, points, by }) {
  return h(
    ".who",
    h(
      "p.chips",
      h("b", `Version ${version}`),
      h("span", points),
      late && h("span.chip.removed", penalty ? `late ${signed(-penalty)}` : "late"),
      counts && h("span.chip.out", "counts"),
    ),
    h("small", localTime(at), by && `, by ${by}`),
  );
}
