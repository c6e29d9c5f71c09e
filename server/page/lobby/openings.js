// The forms that open a new match.

import { reserveSeat } from "../hunt/seat.js";
import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { sendText } from "../parts/files.js";
import { go } from "../parts/places.js";
import { field, numberInput, options, seedInput, tickBox } from "../parts/widgets.js";
import { create, list } from "../wire/server.js";

const USUAL_MINERS = 8;

/** Left alone it asks for nothing, and the server chooses. */
const offered = (name, names) =>
  h("select", { name }, h("option", { value: "" }, "The usual"), options(names));

const fileInput = () => h("input", { name: "file", type: "file" });

/** `subject` is `maze` or `caves`. A file takes the place of the name. */
function createWith(subject, file, settings) {
  if (!file) return create(settings);
  return sendText(file, (text) =>
    create({ ...settings, [subject]: undefined, [`${subject}_text`]: text }),
  );
}

export async function askForMine() {
  const { mazes, strategies } = await list();
  return ask({
    title: "Open a mine",
    text: "You will be its owner. Others can watch it, and their bots can join.",
    fields: [
      field("Title", h("input", { name: "title", maxlength: 40, placeholder: "Diamond Mine" })),
      h(".pair", field("Maze", offered("maze", mazes)), field("Or a maze file", fileInput())),
      h(
        ".pair",
        field("Miners", numberInput({ name: "miners", min: 0, value: USUAL_MINERS })),
        field("Strategy", h("select", { name: "strategy" }, options(strategies))),
      ),
      field(
        "Key that bots must give to join",
        h("input", { name: "key", placeholder: "none", autocomplete: "off" }),
      ),
    ],
    verb: "Open it",
    action: async ({ file, ...settings }) => {
      go({ match: await createWith("maze", file, { game: "mine", ...settings }) });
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
      h(".pair", field("Caves", offered("caves", caves)), field("Or a cave file", fileInput())),
      tickBox("Show the grenades left", "show_grenades", false),
    ],
    verb: "Hunt",
    action: async ({ name, file, ...settings }) => {
      const match = await createWith("caves", file, { game: "wumpus", ...settings });
      reserveSeat(match, name);
      go({ match });
    },
  });
}
