// This tab's draft, with the way back to earlier ones. It outlasts the tab, so no work is lost.

import { thisTab } from "../wire/memory.js";
import { blankDraft, isSame } from "./draft.js";
import { keepDraft, keptDrafts } from "./drafts.js";

const MOST_UNDONE = 200;

export class History {
  onChange = () => {};
  /** Whether it has been changed since it was opened or saved. */
  unsaved;
  draft;
  /** Its entry among the kept drafts, once it has been changed here. */
  #id;
  #kept;
  #past = [];
  #future = [];

  /** A new tab goes on with a copy of the latest draft. */
  constructor() {
    const latest = keptDrafts()[0]?.draft;
    const { draft, id, unsaved } = thisTab.get("draft") ?? {
      draft: latest,
      unsaved: Boolean(latest),
    };
    this.draft = this.#kept = draft ?? blankDraft();
    [this.#id, this.unsaved] = [id, unsaved];
  }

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
    if (isSame(draft, this.#kept)) return this.sketch();
    this.#advance();
    this.#settle(draft);
  }

  /** Turns to another maze. That is no draft until it is changed, so it pushes none out. */
  open(draft) {
    this.#advance();
    [this.#kept, this.#id] = [draft, undefined];
    this.markSaved();
    this.sketch();
  }

  markSaved() {
    this.unsaved = false;
    this.#remember();
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #advance() {
    this.#past = [...this.#past.slice(-MOST_UNDONE), this.#kept];
    this.#future = [];
  }

  #travel(towards, away) {
    if (!towards.length) return;
    away.push(this.#kept);
    this.#settle(towards.pop());
  }

  #settle(draft) {
    [this.#kept, this.#id, this.unsaved] = [draft, keepDraft(draft, this.#id), true];
    this.#remember();
    this.sketch(draft);
  }

  #remember() {
    thisTab.set("draft", { draft: this.#kept, id: this.#id, unsaved: this.unsaved });
  }
}
