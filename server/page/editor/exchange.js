// Gets mazes into the editor, and out of it. Only the server can read one.

import { enterMatch } from "../lobby/openings.js";
import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { save, sendFile } from "../parts/files.js";
import { field, mazeOptions, numberInput } from "../parts/widgets.js";
import { Refusal } from "../wire/refusal.js";
import { askAbout, askAsideAbout, create, LOCKED, list } from "../wire/server.js";
import { controlTokenFor, forgetTokens } from "../wire/tokens.js";
import { draftOfSnapshot, xmlOf } from "./draft.js";
import { keptDrafts } from "./drafts.js";

const USUAL_MINERS = 4;

/** {draft, warnings}. The server reads the maze, in a match that lasts only until it has been looked at. */
async function fetchDraft(settings) {
  const { match, warnings } = await create({
    game: "mine",
    title: "Being edited",
    sealed: true,
    ...settings,
  });
  try {
    return { draft: draftOfSnapshot(await askAbout(match, "snapshot")), warnings };
  } finally {
    await askAbout(match, "close");
    forgetTokens(match);
  }
}

export const KEPT = "What you have drawn stays under Drafts.";

export const draftOfFile = (file) => sendFile(file, (maze_bytes) => fetchDraft({ maze_bytes }));

export async function askForOffered(take) {
  return ask({
    title: "Start from one of the server's mazes",
    text: KEPT,
    fields: field("Maze", h("select", { name: "maze" }, mazeOptions(await list()))),
    verb: "Open",
    action: async (settings) => take((await fetchDraft(settings)).draft),
  });
}

export function askForKept(take) {
  const drafts = keptDrafts();
  const option = ({ at, draft: { name, rows } }, value) => {
    const when = at && new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const about = [name || "No name", `${rows[0].length}×${rows.length}`, when];
    return h("option", { value }, about.filter(Boolean).join(" · "));
  };
  if (!drafts.length)
    throw new Refusal("bad_state", "There are no drafts yet. Paint something first.");
  return ask({
    title: "Go back to a draft",
    text: "This browser keeps the last twenty, from all its tabs.",
    fields: field("Draft", h("select", { name: "index" }, drafts.map(option))),
    verb: "Open",
    action: ({ index }) => take(drafts[index].draft),
  });
}

export function saveDraft(draft) {
  const stem = draft.name.match(/[\p{L}\p{N}_-]+/gu)?.join("-") ?? "maze";
  save(`${stem}.xml`, xmlOf(draft));
}

export async function askToPlay(draft) {
  const { matches, may_create } = await list();
  const ours = matches.filter(({ match, game }) => game === "mine" && controlTokenFor(match));
  const places = ours.map(({ match, title }) =>
    h("option", { value: match }, `${title} (${match})`),
  );
  if (may_create) places.unshift(h("option", { value: "" }, "A new match"));
  if (!places.length) throw new Refusal("forbidden", LOCKED);
  const room = draft.rows.reduce((sum, row) => sum + row.split(".").length - 1, 0);
  return ask({
    title: "Play this maze",
    text: ours.length > 0 && "Loading it into a match stops the game there.",
    fields: [
      field("Where", h("select", { name: "match" }, places)),
      field("Miners", numberInput({ name: "miners", min: 0, value: Math.min(USUAL_MINERS, room) })),
    ],
    verb: "Load it",
    action: async ({ match, miners }) => {
      const settings = { maze_text: xmlOf(draft), miners };
      const reply = match
        ? await askAsideAbout(match, "configure", settings)
        : await create({ game: "mine", title: "From the editor", unattended: true, ...settings });
      await enterMatch({ match, ...reply });
    },
  });
}
