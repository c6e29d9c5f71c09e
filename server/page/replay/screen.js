// Replays. A recording is read in the browser, and never sent to the server.

import { base64Of, fileButton, fileOf } from "../parts/files.js";
import { go } from "../parts/places.js";
import { telling, working } from "../parts/toasts.js";
import { sign } from "../parts/widgets.js";
import { thisTab } from "../wire/memory.js";
import { readRecording } from "./recording.js";
import { Showing } from "./showing.js";

// A tab can store five million characters, and its tokens and its draft need some of them.
const MOST_KEPT_BYTES = 2 ** 21;

// Kept, so that coming back to this screen finds it where it was left.
let opened = null;

const read = (file) => working(`Loading ${file.name}…`, () => readRecording(file));

export async function openReplay(file) {
  const recording = await read(file);
  const drawerIn = ({ patch }) => patch.miners?.find((change) => change.draw);
  const drawn = recording.records.find(drawerIn);
  const chosen = drawn ? drawerIn(drawn).player : null;
  opened = { name: file.name, recording, bookmark: { chosen } };
  const data = file.size <= MOST_KEPT_BYTES ? await base64Of(file) : null;
  thisTab.set("recording", { name: file.name, data });
  go({ replay: "" });
}

/** After a reload. */
async function reopen({ name, data }, signal) {
  const recording = await read(fileOf(data, name));
  opened ??= { name, recording, bookmark: thisTab.get("bookmark") };
  if (!signal.aborted) go({ replay: "" });
}

export function replayScreen(signal) {
  document.title = `${opened?.name ?? "Replay"} · Diamond Mine`;
  if (!opened) {
    const kept = thisTab.get("recording");
    if (kept?.data) telling(reopen)(kept, signal);
    const text =
      kept?.data === null
        ? `${kept.name} was too large to keep through a reload. Open it again.`
        : "Open a recording, or drop one here. mine-server --record and mine-arena run --record make them.";
    const open = fileButton("Open a recording", openReplay, "primary");
    return { element: sign("replay", "Replay a round", text, open), takeFile: openReplay };
  }
  const another = fileButton("Open another", openReplay);
  const shown = opened;
  const showing = new Showing(signal, shown.name, shown.recording, [another], shown.bookmark);
  const mark = () => {
    shown.bookmark = showing.bookmark;
    thisTab.set("bookmark", shown.bookmark);
  };
  signal.addEventListener("abort", mark);
  addEventListener("pagehide", mark, { signal });
  return { element: showing.element, takeFile: openReplay };
}
