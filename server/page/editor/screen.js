// The maze editor.

import { confirmed } from "../parts/dialogs.js";
import { h, refilling, shortcuts } from "../parts/dom.js";
import { fileButton } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import { go } from "../parts/places.js";
import { stopIfRefused, telling, warn } from "../parts/toasts.js";
import { button, field, iconButton, numberInput, panel, valueIn } from "../parts/widgets.js";
import { counted, number } from "../parts/words.js";
import { refusalOf } from "../wire/refusal.js";
import { LOCKED, list, server } from "../wire/server.js";
import { serverToken } from "../wire/tokens.js";
import { blankDraft, MAX_SIDE, MAX_TOOLS, resized } from "./draft.js";
import { Easel } from "./easel.js";
import { askForKept, askForOffered, askToPlay, draftOfFile, KEPT, saveDraft } from "./exchange.js";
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

const mayReplace = (title, verb) =>
  !history.unsaved || confirmed({ title, text: `You have not saved it as a file. ${KEPT}`, verb });

function open(draft) {
  warn([]);
  history.open(draft);
}

export async function openInEditor(file) {
  const { draft, warnings } = await draftOfFile(file);
  if (!(await mayReplace(`Replace this maze with ${file.name}?`, "Replace it"))) return;
  open(draft);
  await go({ editor: "" });
  warn(warnings);
}

async function openBlank() {
  if (await mayReplace("Start a new maze?", "Start anew")) open(blankDraft());
}

function saveAsFile() {
  stopIfRefused("Not saved.");
  saveDraft(history.draft);
  history.markSaved();
}

function tryOut() {
  stopIfRefused("Not played.");
  return askToPlay(history.draft);
}

/** Another server may allow more, so such a maze can still be saved. */
function sizeWarnings({ rows }) {
  const most = server.hello?.limits[serverToken() ? "maze_cells" : "guest_maze_cells"];
  const cells = rows.length * rows[0].length;
  if (!(cells > most)) return [];
  return [`It has ${number(cells)} cells, and this server lets you play ${number(most)} at most.`];
}

export function editorScreen(signal) {
  document.title = "Maze editor · Diamond Mine";
  const easel = new Easel(signal, history);
  const undo = iconButton("Undo", "undo", () => history.undo(), "Ctrl-Z");
  const redo = iconButton("Redo", "redo", () => history.redo(), "Ctrl-Y");
  const save = button("Save XML", "save", saveAsFile);
  const play = button("Play it", "play", tryOut, "primary");
  const brushes = BRUSHES.map((brush, index) => brushButton(easel, index, ...brush));
  const inputs = propertyInputs();
  const findings = h("ul.findings", { "aria-live": "polite" });
  const showFindings = refilling(findings);

  const check = () => {
    const { lost, diamonds, faults, warnings } = survey(history.draft);
    const doubts = [...sizeWarnings(history.draft), ...(warnings ?? [])];
    easel.show(lost);
    save.disabled = play.disabled = faults.length > 0;
    showFindings([diamonds, faults, doubts], () => findingsOf(diamonds, faults, doubts));
  };
  history.onChange = () => {
    const { draft } = history;
    const values = { ...draft, width: draft.rows[0].length, height: draft.rows.length };
    for (const [name, input] of Object.entries(inputs)) input.value = values[name];
    [undo.disabled, redo.disabled] = [!history.canUndo, !history.canRedo];
    check();
  };
  history.onChange();

  // A click on the label would take the focus from the maze.
  const pick = (brush, index) => [index + 1, () => brush.control.click()];
  shortcuts(signal, {
    ...Object.fromEntries(brushes.map(pick)),
    "Ctrl+z": () => history.undo(),
    "Ctrl+Z": () => history.redo(),
    "Ctrl+y": () => history.redo(),
    "Ctrl+s": ({ target }) => {
      // A field gives up its value when it loses the focus.
      target.blur();
      target.focus();
      save.click();
    },
  });

  // The server reads these in a match of their own.
  const readers = [
    button("Server's mazes", "diamond", () => askForOffered(open)),
    fileButton("Open a file", openInEditor),
  ];
  const files = [
    button("New", "plus", openBlank),
    button("Drafts", "pencil", () => askForKept(open)),
    readers,
  ];
  const offer = ({ may_create }) => {
    const state = { disabled: !may_create, title: may_create ? "" : LOCKED };
    for (const reader of readers) Object.assign(reader, state);
    check();
  };
  server.whenOnline(signal, () => list().then(offer, refusalOf));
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
        "Drag to paint. Pan with two fingers or the right button. Drag a start point to move it. Click it to turn it, and at last to remove it.",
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
  const change = (key, input) => {
    try {
      const { draft } = history;
      const value = valueIn(input) ?? "";
      if (key === "width") history.keep(resized(draft, value, draft.rows.length));
      else if (key === "height") history.keep(resized(draft, draft.rows[0].length, value));
      else history.keep({ ...draft, [key]: value });
    } finally {
      history.sketch();
    }
  };
  for (const [key, input] of Object.entries(inputs)) {
    input.addEventListener(
      "change",
      telling(() => change(key, input)),
    );
  }
  return inputs;
}

function findingsOf(diamonds, faults, warnings) {
  const line = (kind, picture) => (text) => h(`li.${kind}`, icon(picture), text);
  if (faults.length) return faults.map(line("fault", "cross"));
  if (warnings.length) return warnings.map(line("warning", "warning"));
  return line("fine", "tick")(`The exit and ${counted(diamonds, "diamond")} are all within reach.`);
}
