// The editor. In a shadow root CodeMirror needs no looser policy for its styles.

import { h } from "../parts/dom.js";
import { completing } from "./completing.js";

const tint = (name, part) => `color-mix(in srgb, var(--${name}) ${part}%, transparent)`;
const LOOK = {
  "&": { height: "100%", color: "var(--ink)", fontSize: "0.85rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-gutters": { background: "var(--raised)", color: "var(--faint)", border: 0 },
  ".cm-panels, .cm-tooltip": { background: "var(--raised)", color: "var(--ink)" },
  ".cm-tooltip": { border: "1px solid var(--edge)", borderRadius: "0.4rem" },
  ".cm-button, .cm-textfield": {
    background: "var(--panel)",
    color: "var(--ink)",
    border: "1px solid var(--edge)",
    fontSize: "inherit",
  },
  ".cm-textfield::placeholder": { color: "var(--faint)" },
  ".cm-panel.cm-search [name=close]": { color: "var(--ink)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: tint("ink", 5) },
  ".cm-selectionBackground": { background: `${tint("gem", 30)} !important` },
  ".cm-cursor": { borderColor: "var(--ink)" },
  ".cm-line.acted": { background: tint("lamp", 35) },
  ".cm-line.failed": { background: tint("bad", 25) },
  ".tok-keyword": { color: "var(--hue-5-ink)", fontWeight: 600 },
  ".tok-string, .tok-string2": { color: "var(--good)" },
  ".tok-number, .tok-bool, .tok-atom": { color: "var(--lamp-ink)" },
  ".tok-comment": { color: "var(--faint)", fontStyle: "italic" },
  ".tok-definition, .tok-className": { color: "var(--hue-1-ink)" },
  ".entry": { maxWidth: "24rem", padding: "0.4rem 0.6rem", whiteSpace: "normal" },
  ".entry *": { margin: "0.2rem 0", fontSize: "inherit" },
  ".entry pre": { color: "var(--good)", whiteSpace: "pre-wrap" },
};
// How far from its edges the editor keeps a line that it scrolls to.
const MARGIN_PX = 40;

export class Code {
  element = h(".code-editor");
  #libraries;
  #view;
  #marking;
  #marked = "";
  #extensions;
  // The name of the bot that is shown, and the others' states, each with what can be undone.
  #name = null;
  #states = new Map();
  #isReplacing = false;
  #isScrolledByHand = false;

  /** `onType(source)` hears each change, and `onRun()` Ctrl-Enter. */
  constructor(libraries, { onType, onRun }) {
    const { Decoration, EditorView, StateEffect, StateField, keymap } = libraries;
    this.#libraries = libraries;
    this.#marking = StateEffect.define();
    const mark = StateField.define({
      create: () => Decoration.none,
      update: (marks, { effects, changes }) =>
        effects.find((effect) => effect.is(this.#marking))?.value ??
        (changes.empty ? marks : Decoration.none),
      provide: (field) => EditorView.decorations.from(field),
    });
    const run = () => {
      onRun();
      return true;
    };
    this.#extensions = [
      keymap.of([{ key: "Mod-Enter", run }, libraries.indentWithTab]),
      libraries.basicSetup,
      libraries.syntaxHighlighting(libraries.classHighlighter),
      EditorView.theme(LOOK),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Your bot. Escape, then Tab, leaves it." }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.#marked = "";
        if (!this.#isReplacing) onType(`${state.doc}`);
      }),
      mark,
    ];
    const root = this.element.attachShadow({ mode: "open" });
    this.#view = new EditorView({ parent: root, root });
    const takeOver = () => {
      this.#isScrolledByHand = true;
    };
    for (const type of ["wheel", "pointerdown"]) {
      this.element.addEventListener(type, takeOver, { passive: true });
    }
  }

  /** A source that is new to this bot comes as a change, which can be undone. */
  show({ name, language, source }) {
    this.mark(0);
    if (name !== this.#name) {
      this.#states.set(this.#name, this.#view.state);
      this.#name = name;
      this.#view.setState(this.#states.get(name) ?? this.#newState(language, source));
      this.#view.scrollDOM.scrollTop = 0;
    }
    const { doc } = this.#view.state;
    if (`${doc}` === source) return;
    this.#isReplacing = true;
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: source } });
    this.#isReplacing = false;
  }

  /** What can be undone in the bot that is shown goes to this name. With none it is dropped. */
  rename(name = null) {
    this.#states.delete(this.#name);
    this.#name = name;
  }

  /** From now on, a replay that is playing may scroll to its line again. */
  follow() {
    this.#isScrolledByHand = false;
  }

  /** `kind` is acted or failed. Line 0 takes the mark away. */
  mark(line, kind, isPlaying) {
    if (this.#marked === `${line} ${kind}`) return;
    this.#marked = `${line} ${kind}`;
    const { Decoration } = this.#libraries;
    const { doc } = this.#view.state;
    const at = line > 0 && doc.line(Math.min(line, doc.lines)).from;
    const marks = at === false ? [] : [Decoration.line({ class: kind }).range(at)];
    this.#view.dispatch({ effects: this.#marking.of(Decoration.set(marks)) });
    // The code must not move under somebody who is reading it, or typing in it.
    const isInUse = isPlaying && (this.#isScrolledByHand || this.#view.hasFocus);
    if (at !== false && !isInUse) this.#scrollTo(at);
  }

  /** CodeMirror's own way would scroll the page too, away from the replay. */
  #scrollTo(at) {
    const { top, bottom } = this.#view.lineBlockAt(at);
    const scroller = this.#view.scrollDOM;
    const least = bottom + MARGIN_PX - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), top - MARGIN_PX);
  }

  #newState(language, doc) {
    const { EditorState, indentUnit, [language]: mode } = this.#libraries;
    const indent = indentUnit.of(language === "python" ? "    " : "  ");
    const extensions = [this.#extensions, mode(), indent, completing(this.#libraries, language)];
    return EditorState.create({ doc, extensions });
  }
}
