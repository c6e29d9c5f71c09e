// The forms that open a new match.

import { reserveSeat } from "../hunt/seat.js";
import { DRAW_ROUTES, FAIR_PLAY } from "../mine/settings.js";
import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { sendFile } from "../parts/files.js";
import { go } from "../parts/places.js";
import { warn } from "../parts/toasts.js";
import { field, mazeOptions, numberInput, options, seedInput, tickBox } from "../parts/widgets.js";
import { create, list } from "../wire/server.js";

const USUAL_MINERS = 8;
// A title has at most 40 characters.
const NAME_IN_TITLE = 33;
// A person's hunt outlasts a locked phone.
const SEAT_KEPT_MS = 3_600_000;

/** Left alone it asks for nothing, and the server chooses. */
const offered = (name, choices) =>
  h("select", { name }, h("option", { value: "" }, "The usual"), choices);

const fileInput = () => h("input", { name: "file", type: "file" });

/** `subject` is `maze` or `caves`. A file takes the place of the name. */
function createWith(subject, file, settings) {
  if (!file) return create(settings);
  return sendFile(file, (bytes) =>
    create({ ...settings, [subject]: undefined, [`${subject}_bytes`]: bytes }),
  );
}

/** Goes to a match that has just been opened or given a maze, with what the server warned of. */
export async function enterMatch({ match, warnings }) {
  await go({ match });
  warn(warnings);
}

export async function askForMine() {
  const offer = await list();
  return ask({
    title: "Open a mine",
    text: "You will be its owner. Others can watch it, and their bots can join.",
    fields: [
      field("Title", h("input", { name: "title", maxlength: 40, placeholder: "Diamond Mine" })),
      h(
        ".pair",
        field("Maze", offered("maze", mazeOptions(offer))),
        field("Or a maze file", fileInput()),
      ),
      h(
        ".pair",
        field("Miners", numberInput({ name: "miners", min: 0, value: USUAL_MINERS })),
        field("Strategy", h("select", { name: "strategy" }, options(offer.strategies))),
      ),
      field(
        "Key that bots must give to join",
        h("input", { name: "key", placeholder: "none", autocomplete: "off" }),
      ),
      h(
        ".ticks",
        tickBox(FAIR_PLAY, "fair_play", false),
        tickBox(DRAW_ROUTES, "draw_routes", false),
      ),
    ],
    verb: "Open it",
    action: async ({ file, ...settings }) => {
      await enterMatch(
        await createWith("maze", file, { game: "mine", unattended: true, ...settings }),
      );
    },
  });
}

export async function askForHunt() {
  const { caves } = await list();
  return ask({
    title: "Hunt the Wumpus",
    text: "Stun every wumpus with a grenade from the next cave. A stench, a draft or the sound of wings warns of a wumpus, the pit or the bats, one tunnel away.",
    fields: [
      h(
        ".pair",
        field("Your name", h("input", { name: "name", maxlength: 40, placeholder: "hunter" })),
        field("Seed", seedInput()),
      ),
      h(
        ".pair",
        field("Caves", offered("caves", options(caves))),
        field("Or a cave file", fileInput()),
      ),
      tickBox("Show the grenades left", "show_grenades", false),
    ],
    verb: "Hunt",
    action: async ({ name, file, ...settings }) => {
      const opened = await createWith("caves", file, {
        game: "wumpus",
        title: name ? `${[...name].slice(0, NAME_IN_TITLE).join("")}'s hunt` : undefined,
        grace_ms: SEAT_KEPT_MS,
        ...settings,
      });
      reserveSeat(opened.match, name);
      await enterMatch(opened);
    },
  });
}
