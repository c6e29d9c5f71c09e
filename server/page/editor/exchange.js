// Gets mazes into the editor, and out of it. Only the server can read one.

import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { save, sendText } from "../parts/files.js";
import { go } from "../parts/places.js";
import { field, numberInput, options } from "../parts/widgets.js";
import { askAbout, askAsideAbout, create, list } from "../wire/server.js";
import { forgetTokens, tokenFor } from "../wire/tokens.js";
import { draftOfSnapshot, xmlOf } from "./draft.js";

const USUAL_MINERS = 4;

/** Has the server read a maze, in a match that lasts only until it has been looked at. */
async function fetchDraft(settings) {
  const match = await create({ game: "mine", title: "Being edited", sealed: true, ...settings });
  try {
    return draftOfSnapshot(await askAbout(match, "snapshot"));
  } finally {
    await askAbout(match, "close");
    forgetTokens(match);
  }
}

export const draftOfFile = (file) => sendText(file, (maze_text) => fetchDraft({ maze_text }));

export async function askForOffered(take) {
  const { mazes } = await list();
  return ask({
    title: "Start from one of the server's mazes",
    fields: field("Maze", h("select", { name: "maze" }, options(mazes))),
    verb: "Open",
    action: async (settings) => take(await fetchDraft(settings)),
  });
}

export function saveDraft(draft) {
  const stem = draft.name.match(/[\p{L}\p{N}_-]+/gu)?.join("-") ?? "maze";
  save(`${stem}.xml`, xmlOf(draft));
}

export async function askToPlay(draft) {
  const { matches } = await list();
  const ours = matches.filter(({ match, game }) => game === "mine" && tokenFor(match));
  const places = ours.map(({ match, title }) =>
    h("option", { value: match }, `${title} (${match})`),
  );
  const room = draft.rows.reduce((sum, row) => sum + row.split(".").length - 1, 0);
  return ask({
    title: "Play this maze",
    text: ours.length > 0 && "Loading it into a match stops the game there.",
    fields: [
      field(
        "Where",
        h("select", { name: "match" }, h("option", { value: "" }, "A new match"), places),
      ),
      field("Miners", numberInput({ name: "miners", min: 0, value: Math.min(USUAL_MINERS, room) })),
    ],
    verb: "Load it",
    action: async ({ match, miners }) => {
      const settings = { maze_text: xmlOf(draft), miners };
      if (match) await askAsideAbout(match, "configure", settings);
      go({
        match: match ?? (await create({ game: "mine", title: "From the editor", ...settings })),
      });
    },
  });
}
