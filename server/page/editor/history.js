// The draft, with the way back to earlier ones. The latest outlasts the tab, so no work is lost.

import { thisBrowser } from "../wire/memory.js";
import { blankDraft, isSame } from "./draft.js";

const MOST_UNDONE = 200;

export class History {
  draft = thisBrowser.get("draft v1") ?? blankDraft();
  onChange = () => {};
  #kept = this.draft;
  #past = [];
  #future = [];

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Shows a stroke that is still being made. */
  sketch(draft = this.#kept) {
    this.draft = draft;
    this.onChange();
  }

  keep(draft = this.draft) {
    if (!isSame(draft, this.#kept)) {
      this.#past = [...this.#past.slice(-MOST_UNDONE), this.#kept];
      this.#future = [];
    }
    this.#settle(draft);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(towards, away) {
    if (!towards.length) return;
    away.push(this.#kept);
    this.#settle(towards.pop());
  }

  #settle(draft) {
    this.#kept = draft;
    thisBrowser.set("draft v1", draft);
    this.sketch(draft);
  }
}
