// Replays. A recording is read in the browser, and never sent to the server.

import { fileButton } from "../parts/files.js";
import { go } from "../parts/places.js";
import { working } from "../parts/toasts.js";
import { sign } from "../parts/widgets.js";
import { readRecording } from "./recording.js";
import { Showing } from "./showing.js";

// Kept, so that coming back to this screen finds it where it was left.
let opened = null;

export async function openReplay(file) {
  const recording = await working(`Loading ${file.name}…`, () => readRecording(file));
  const drawerIn = ({ patch }) => patch.miners?.find((change) => change.draw);
  const drawn = recording.records.find(drawerIn);
  const chosen = drawn ? drawerIn(drawn).player : null;
  opened = { name: file.name, recording, bookmark: { chosen } };
  go({ replay: "" });
}

export function replayScreen(signal) {
  document.title = `${opened?.name ?? "Replay"} · Diamond Mine`;
  if (!opened) {
    const text =
      "Open a recording, or drop one here. mine-server --record and mine-arena run --record make them.";
    const open = fileButton("Open a recording", openReplay, "primary");
    return { element: sign("replay", "Replay a round", text, open), takeFile: openReplay };
  }
  const another = fileButton("Open another", openReplay);
  const shown = opened;
  const showing = new Showing(signal, shown.name, shown.recording, [another], shown.bookmark);
  signal.addEventListener("abort", () => Object.assign(shown, { bookmark: showing.bookmark }));
  return { element: showing.element, takeFile: openReplay };
}
