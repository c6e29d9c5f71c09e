// Replays. A recording is read in the browser, and never sent to the server.

import { fileButton } from "../parts/files.js";
import { go } from "../parts/places.js";
import { sign } from "../parts/widgets.js";
import { readRecording } from "./recording.js";
import { Showing } from "./showing.js";

// Kept, so that coming back to this screen finds it.
let opened = null;

export async function openReplay(file) {
  document.body.ariaBusy = "true";
  try {
    opened = { name: file.name, recording: await readRecording(file) };
  } finally {
    document.body.ariaBusy = null;
  }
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
  const { element } = new Showing(signal, opened.name, opened.recording, [another]);
  return { element, takeFile: openReplay };
}
