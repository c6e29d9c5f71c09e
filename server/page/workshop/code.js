// The editor. In a shadow root CodeMirror needs no looser policy for its styles.

import { h } from "../parts/dom.js";

const tint = (name, part) => `color-mix(in srgb, var(--${name}) ${part}%, transparent)`;
const LOOK = {
  "&": { height: "100%", color: "var(--ink)", fontSize: "0.85rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-gutters, .cm-panels, .cm-tooltip": {
    background: "var(--raised)",
    color: "var(--faint)",
    border: 0,
  },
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
};

export class Code {
  element = h(".code-editor");
  #libraries;
  #view;
  #marking;
  #marked = "";
  #extensions;

  /** `onType(source)` hears each change, and `onRun()` Ctrl-Enter. */
  constructor(libraries, { onType, onRun }) {
    const { Decoration, EditorView, StateEffect, StateField, keymap } = libraries;
    [this.#libraries, this.#marking] = [libraries, StateEffect.define()];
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
        onType(`${state.doc}`);
      }),
      mark,
    ];
    const root = this.element.attachShadow({ mode: "open" });
    this.#view = new EditorView({ parent: root, root });
  }

  show({ language, source }) {
    const { EditorState, indentUnit, [language]: mode } = this.#libraries;
    const indent = indentUnit.of(language === "python" ? "    " : "  ");
    this.#marked = "";
    this.#view.setState(
      EditorState.create({ doc: source, extensions: [this.#extensions, mode(), indent] }),
    );
  }

  /** `kind` is acted or failed. Line 0 takes the mark away. */
  mark(line, kind) {
    if (this.#marked === `${line} ${kind}`) return;
    this.#marked = `${line} ${kind}`;
    const [{ Decoration, EditorView }, { doc }] = [this.#libraries, this.#view.state];
    const at = line > 0 && doc.line(Math.min(line, doc.lines)).from;
    const marks = at === false ? [] : [Decoration.line({ class: kind }).range(at)];
    const effects = [this.#marking.of(Decoration.set(marks))];
    // The code must not move under somebody who is typing in it.
    const follows = at !== false && (kind === "failed" || !this.#view.hasFocus);
    if (follows) effects.push(EditorView.scrollIntoView(at, { yMargin: 40 }));
    this.#view.dispatch({ effects });
  }
}
