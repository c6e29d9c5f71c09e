// A heat on the stage: one that was chosen, or on a projector the latest, one after another.

import { whyButton } from "../mine/explanation.js";
import { fill, h } from "../parts/dom.js";
import { fileOf, save } from "../parts/files.js";
import { button, link, sign } from "../parts/widgets.js";
import { readRecording } from "../replay/recording.js";
import { Showing } from "../replay/showing.js";
import { refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { askAside } from "../wire/socket.js";
import { heatsPane, placesOf } from "./heats.js";
import { onLadder } from "./places.js";
import { asRated, renamer } from "./rated.js";

const SPEED = 4;
const RESULT_MS = 5000;

export async function replayOf(heat) {
  const reply = await askAside("recording", { match: heat.match });
  const file = fileOf(reply.recording, `heat-${heat.heat}.mine`);
  const read = await readRecording(file);
  const rename = renamer(read, heat);
  return { file, rename, recording: asRated(read, heat, rename) };
}

const outcomeOf = (heat) => h("section.panel.outcome", { "aria-label": "Places" }, placesOf(heat));

export function replayPane(signal, number, entrant) {
  const element = h(".match.replayed");
  const back = () => link("Back", "trophy", onLadder({ entrant }));
  let shown = false;
  server.whenOnline(signal, async () => {
    if (shown) return;
    try {
      const { heat } = await server.ask("heat", { heat: number });
      const { file, rename, recording } = await replayOf(heat);
      if (signal.aborted) return;
      const explanation = async () => {
        const { teams } = await askAside("explain", { match: heat.match });
        return { teams: teams.map((one) => ({ ...one, team: rename(one.team) })) };
      };
      const asker = entrant ?? heat.places.findLast((place) => place.name && !place.house)?.name;
      const why = whyButton(explanation, () => asker);
      const buttons = [why, button("Save", "save", () => save(file.name, file)), back()];
      const showing = new Showing(signal, `Heat ${number}`, recording, buttons, {
        speed: SPEED,
      });
      fill(element, showing.element, outcomeOf(heat));
      shown = true;
    } catch (error) {
      fill(element, sign("replay", "There is no replay", refusalOf(error).message, back()));
    }
  });
  return element;
}

export function projectorPane(signal, feed) {
  const waiting = "Heats are shown here as soon as they have been played.";
  const element = h(".match", sign("projector", "Waiting for a heat", waiting));
  // When each of the latest heats was last shown, counting showings.
  let [turns, turn] = [new Map(), 0];
  let [current, busy] = [new AbortController(), false];
  signal.addEventListener("abort", () => current.abort());

  // For a ladder that keeps no recordings.
  const listing = h(".stack", heatsPane(feed));

  const showNext = async () => {
    const latest = (await server.ask("heats")).heats;
    const heats = latest.filter((heat) => heat.recorded);
    turns = new Map(heats.map(({ heat }) => [heat, turns.get(heat) ?? 0]));
    const [heat] = heats.sort((a, b) => turns.get(a.heat) - turns.get(b.heat));
    if (!heat) return latest.length && !listing.isConnected && fill(element, listing);
    turns.set(heat.heat, ++turn);
    const { recording } = await replayOf(heat);
    if (signal.aborted) return;
    current.abort();
    current = new AbortController();
    await new Promise((onEnd) => {
      const options = { speed: SPEED, onEnd };
      const showing = new Showing(current.signal, `Heat ${heat.heat}`, recording, [], options);
      fill(element, showing.element, outcomeOf(heat));
    });
    await new Promise((wake) => setTimeout(wake, RESULT_MS));
  };
  feed.onBoard(async () => {
    if (busy) return;
    busy = true;
    await showNext().catch(refusalOf);
    busy = false;
  });
  return element;
}
