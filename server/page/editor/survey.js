// What is out of reach in a draft, as `mine-maze check` counts it: from the store, and mining on
// the way only if there are both tools.

import { counted } from "../parts/words.js";

/** `lost` has a 1 for each cell out of reach. With any `faults` the draft is not yet a maze. */
export function survey({ rows, hammers, chisels }) {
  const [width, cells] = [rows[0].length, rows.join("")];
  const canMine = hammers > 0 && chisels > 0;
  const onFoot = flood(cells, width, ".");
  const reached = canMine ? flood(cells, width, ".*") : onFoot;
  const lost = new Uint8Array(cells.length);
  const [all, unreached] = [0, 1].map(() => ({ ".": 0, "*": 0, S: 0, E: 0 }));
  let walledIn = 0;
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    if (cell === "#") continue;
    all[cell] += 1;
    lost[at] = 1 - reached[at];
    unreached[cell] += lost[at];
    if (cell === "." && reached[at] && !onFoot[at]) walledIn += 1;
  }
  const faults = [
    !all.S && "Place the store.",
    !all.E && "Place the exit.",
    !all["."] && "Dig at least one empty cell.",
  ];
  const warnings = [
    !all["*"] && "There are no diamonds.",
    !canMine && "Without both a hammer and a chisel nothing can be mined.",
    canMine &&
      unreached["*"] &&
      `${counted(unreached["*"], "diamond is", "diamonds are")} out of reach.`,
    unreached.E && "The exit is out of reach.",
    all.E && !unreached.E && !onFoot[cells.indexOf("E")] && "Diamonds block the way to the exit.",
    unreached["."] &&
      `${counted(unreached["."], "empty cell is", "empty cells are")} sealed off; a miner may start there.`,
    walledIn && `${counted(walledIn, "empty cell lies", "empty cells lie")} behind diamonds.`,
  ];
  return {
    lost,
    diamonds: all["*"],
    reachable: all["*"] - unreached["*"],
    faults: faults.filter(Boolean),
    warnings: warnings.filter(Boolean),
  };
}

/** The exit can be reached, but not walked through. */
function flood(cells, width, passable) {
  const reached = new Uint8Array(cells.length);
  const store = cells.indexOf("S");
  if (store < 0) return reached;
  const queue = [store];
  reached[store] = 1;
  const visit = (at) => {
    if (reached[at] !== 0) return;
    const open = passable.includes(cells[at]);
    if (open || cells[at] === "E") reached[at] = 1;
    if (open) queue.push(at);
  };
  for (const at of queue) {
    visit(at - width);
    visit(at + width);
    if (at % width > 0) visit(at - 1);
    if (at % width < width - 1) visit(at + 1);
  }
  return reached;
}
