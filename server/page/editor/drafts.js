// The drafts that the browser keeps, newest first. Each tab writes its own, so none overwrites another's.

import { thisBrowser } from "../wire/memory.js";

const MOST_DRAFTS = 20;
// Browsers store about five million characters for a site.
const MOST_CELLS = 2_200_000;

/** [{id, at, draft}]. Release 0.1 kept one draft, under another name. */
export function keptDrafts() {
  const released = thisBrowser.get("draft v1");
  return thisBrowser.get("drafts v2") ?? (released ? [{ id: 1, draft: released }] : []);
}

/** Keeps a draft in place of the one with the id `replaced`, and returns its own, which is new. */
export function keepDraft({ whole, ...draft }, replaced) {
  const entry = { id: Math.random(), at: Date.now(), draft };
  const entries = [entry, ...keptDrafts().filter(({ id }) => id !== replaced)];
  let cells = 0;
  const fits = ({ draft: { rows } }) => {
    cells += rows.length * rows[0].length;
    return cells <= MOST_CELLS;
  };
  thisBrowser.set("drafts v2", entries.slice(0, MOST_DRAFTS).filter(fits));
  return entry.id;
}
