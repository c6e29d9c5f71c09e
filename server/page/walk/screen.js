// The drunkard's walk: the form that asks for a race, and the race.

import { fill, h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { telling } from "../parts/toasts.js";
import { field, numberInput, seedInput, sign, valuesOf } from "../parts/widgets.js";
import { thisTab } from "../wire/memory.js";
import { server } from "../wire/server.js";
import { askAside } from "../wire/socket.js";
import { serverToken } from "../wire/tokens.js";
import { race } from "./race.js";

const RULE =
  "Each step is a stumble in one of eight directions. Whoever ends farthest from the start wins.";

const USUAL = { walkers: "Billy, Harvey", avenue: 0, street: 0, steps: 200 };

/** The tab keeps what was `typed`, and what it `asked` with the seed, which is the whole race. */
const kept = () => thisTab.get("walk") ?? {};
const keep = (fields) => thisTab.set("walk", { ...kept(), ...fields });

export function walkScreen(signal) {
  document.title = "The drunkard's walk · Diamond Mine";
  const scene = h(".scene", h(".panel.empty", sign("walk", "Ready when you are", RULE)));
  const side = h(".side");
  const submit = h("button.primary", icon("play"), "Race");
  let [shown, ending] = [null, new AbortController()];

  const start = async (asked, bookmark) => {
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    const { result } = await askAside("walk", { ...asked, token: serverToken() }).finally(() => {
      submit.ariaBusy = null;
    });
    keep({ asked: { ...asked, seed: result.seed }, bookmark });
    if (signal.aborted) return;
    ending.abort();
    ending = new AbortController();
    shown = race(AbortSignal.any([signal, ending.signal]), result, bookmark);
    fill(scene, shown.scene);
    fill(side, shown.side);
    scene.scrollIntoView({ block: "nearest" });
  };
  const startAsTyped = () => {
    const { walkers, ...fields } = valuesOf(form);
    const names = walkers.split(",").map((name) => name.trim());
    return start({ ...fields, walkers: names.filter(Boolean) });
  };
  const onsubmit = (event) => {
    event.preventDefault();
    telling(startAsTyped)();
  };
  const oninput = () => keep({ typed: Object.fromEntries(new FormData(form)) });
  const { typed = USUAL } = kept();
  const form = h(
    "form.group",
    { onsubmit, oninput, novalidate: true },
    field(
      "Walkers, with commas",
      h("input", { name: "walkers", value: typed.walkers, required: true }),
    ),
    field("Avenue", numberInput({ name: "avenue", value: typed.avenue })),
    field("Street", numberInput({ name: "street", value: typed.street })),
    field("Steps", numberInput({ name: "steps", value: typed.steps, min: 0 })),
    field("Seed", seedInput(typed.seed)),
    submit,
  );

  const mark = () => shown && keep({ bookmark: shown.transport.bookmark });
  signal.addEventListener("abort", mark);
  addEventListener("pagehide", mark, { signal });
  server.whenOnline(signal, () => {
    const { asked, bookmark } = kept();
    if (asked && !shown) telling(start)(asked, bookmark);
  });
  const heading = h("header.heading", h(".name", h("h1", "The drunkard's walk")), form);
  return { element: h(".stage.walk", heading, scene, side) };
}
