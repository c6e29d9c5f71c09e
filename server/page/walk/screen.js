// The drunkard's walk: the form that asks for a race, and the race.

import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { telling } from "../parts/toasts.js";
import { field, numberInput, seedInput, sign, valuesOf } from "../parts/widgets.js";
import { askAside } from "../wire/socket.js";
import { serverToken } from "../wire/tokens.js";
import { race } from "./race.js";

const RULE =
  "Each step is a stumble in one of eight directions. Whoever ends farthest from the start wins.";

export function walkScreen(signal) {
  document.title = "The drunkard's walk · Diamond Mine";
  const scene = h(".scene", h(".panel.empty", sign("walk", "Ready when you are", RULE)));
  const side = h(".side");
  const submit = h("button.primary", icon("play"), "Race");
  let ending = new AbortController();

  const start = async ({ walkers = "", ...fields }) => {
    const names = walkers.split(",").map((name) => name.trim());
    const asked = { ...fields, walkers: names.filter(Boolean), token: serverToken() };
    submit.disabled = true;
    const { result } = await askAside("walk", asked).finally(() => {
      submit.disabled = false;
    });
    if (signal.aborted) return;
    ending.abort();
    ending = new AbortController();
    const parts = race(AbortSignal.any([signal, ending.signal]), result);
    fill(scene, parts.scene);
    fill(side, parts.side);
    scene.scrollIntoView({ block: "nearest" });
  };
  const onsubmit = (event) => {
    event.preventDefault();
    telling(start)(valuesOf(event.target));
  };
  const form = h(
    "form.group",
    { onsubmit },
    field(
      "Walkers, with commas",
      h("input", { name: "walkers", value: "Billy, Harvey", required: true }),
    ),
    field("Avenue", numberInput({ name: "avenue", value: 0 })),
    field("Street", numberInput({ name: "street", value: 0 })),
    field("Steps", numberInput({ name: "steps", value: 200, min: 0 })),
    field("Seed", seedInput()),
    submit,
  );
  const heading = h("header.heading", h(".name", h("h1", "The drunkard's walk")), form);
  return { element: h(".stage.walk", heading, scene, side) };
}
