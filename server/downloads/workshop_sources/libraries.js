// What the workshop uses of other people's libraries. mine-server --get-workshop bundles it.

export { autocompletion, ifNotIn } from "@codemirror/autocomplete";
export { indentWithTab } from "@codemirror/commands";
export {
  javascript,
  localCompletionSource as javascriptLocals,
} from "@codemirror/lang-javascript";
export { localCompletionSource as pythonLocals, python } from "@codemirror/lang-python";
export { indentUnit, syntaxHighlighting } from "@codemirror/language";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, hoverTooltip, keymap } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
export { basicSetup } from "codemirror";
export { unzipSync, zipSync } from "fflate";
