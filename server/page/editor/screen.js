// The maze editor.

import { h, refilling, shortcuts } from "../parts/dom.js";
import { fileButton } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { go } from "../parts/places.js";
import { complain } from "../parts/toasts.js";
import { button, field, iconButton, numberInput, panel } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { blankDraft, MAX_SIDE, MAX_TOOLS, resized } from "./draft.js";
import { Easel } from "./easel.js";
import { askForOffered, askToPlay, draftOfFile, saveDraft } from "./exchange.js";
import { History } from "./history.js";
import { survey } from "./survey.js";

const BRUSHES = [
  ["#", "Rock", "rock"],
  [".", "Empty", "floor"],
  ["*", "Diamond", "diamond"],
  ["S", "Store", "store"],
  ["E", "Exit", "exit"],
  ["start", "Start", "miner"],
  ["pan", "Pan", "pan"],
];

// One for the life of the page, so that Undo still works after a maze has been tried out.
const history = new History();

export async function openInEditor(file) {
  history.keep(await draftOfFile(file));
  go({ editor: "" });
}

export function editorScreen(signal) {
  document.title = "Maze editor · Diamond Mine";
  const easel = new Easel(signal, history);
  const keep = (draft) => history.keep(draft);
  const undo = iconButton("Undo", "undo", () => history.undo());
  const redo = iconButton("Redo", "redo", () => history.redo());
  const save = button("Save XML", "save", () => saveDraft(history.draft));
  const play = button("Play it", "play", () => askToPlay(history.draft), "primary");
  const brushes = BRUSHES.map((brush, index) => brushButton(easel, index, ...brush));
  const inputs = propertyInputs();
  const findings = h("ul.findings", { "aria-live": "polite" });
  const showFindings = refilling(findings);

  history.onChange = () => {
    const { draft } = history;
    const { lost, diamonds, faults, warnings } = survey(draft);
    easel.show(lost);
    const values = { ...draft, width: draft.rows[0].length, height: draft.rows.length };
    for (const [name, input] of Object.entries(inputs)) input.value = values[name];
    [undo.disabled, redo.disabled] = [!history.canUndo, !history.canRedo];
    save.disabled = play.disabled = faults.length > 0;
    showFindings([diamonds, faults, warnings], () => findingsOf(diamonds, faults, warnings));
  };
  history.onChange();

  const pick = (brush, index) => [index + 1, () => brush.click()];
  shortcuts(signal, {
    ...Object.fromEntries(brushes.map(pick)),
    "Ctrl+z": () => history.undo(),
    "Ctrl+Z": () => history.redo(),
    "Ctrl+y": () => history.redo(),
    "Ctrl+s": () => save.click(),
  });

  const files = [
    button("New", "plus", () => keep(blankDraft())),
    button("Server's mazes", "diamond", () => askForOffered(keep)),
    fileButton("Open a file", openInEditor),
  ];
  const palette = h(".brushes", { role: "radiogroup", "aria-label": "Brush" }, brushes);
  const element = h(
    ".stage.editor",
    h("header.heading", h(".name", h("h1", "Maze editor")), h(".group", files, save, play)),
    h(".scene", easel.element, h(".panel.controls", palette, h(".group.last", undo, redo))),
    h(
      ".side",
      panel("check", "Check", findings),
      panel(
        "properties",
        "Maze",
        field("Name", inputs.name),
        h(".pair", field("Width", inputs.width), field("Height", inputs.height)),
        h(".pair", field("Hammers", inputs.hammers), field("Chisels", inputs.chisels)),
      ),
      h(
        "p.small",
        "Drag to paint. Pan with two fingers or the right button. Click a start point again to turn it, and at last to remove it.",
      ),
    ),
  );
  return { element };
}

function brushButton(easel, index, brush, label, picture) {
  const onchange = () => Object.assign(easel, { brush });
  const input = h("input", {
    type: "radio",
    name: "brush",
    checked: brush === easel.brush,
    onchange,
  });
  return h("label.button", { title: `Key ${index + 1}` }, input, icon(picture), label);
}

function propertyInputs() {
  const side = () => numberInput({ min: 1, max: MAX_SIDE });
  const stock = () => numberInput({ min: 0, max: MAX_TOOLS });
  const name = h("input", { maxlength: 100 });
  const inputs = { name, width: side(), height: side(), hammers: stock(), chisels: stock() };
  const change = ({ target }) => {
    if (!target.validity.valid) {
      complain(target.validationMessage);
      return history.sketch();
    }
    const [width, height, hammers, chisels] = Object.values(inputs)
      .slice(1)
      .map((input) => input.valueAsNumber);
    history.keep(resized({ ...history.draft, name: name.value, hammers, chisels }, width, height));
  };
  for (const input of Object.values(inputs)) input.addEventListener("change", change);
  return inputs;
}

function findingsOf(diamonds, faults, warnings) {
  const line = (kind, picture) => (text) => h(`li.${kind}`, icon(picture), text);
  if (faults.length) return faults.map(line("fault", "cross"));
  if (warnings.length) return warnings.map(line("warning", "warning"));
  return line("fine", "tick")(`The exit and ${counted(diamonds, "diamond")} are all within reach.`);
}
