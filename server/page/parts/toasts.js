// Tells the user what could not be done, what is odd about a file, and what is being waited for.
// Complaints and warnings take room of their own above the screen, so that they cover nothing.

import { Refusal, refusalOf } from "../wire/refusal.js";
import { fill, h, sparingClicks } from "./dom.js";
import { icon } from "./icons.js";

const SHOWN_MS = 15_000;
const byId = (id) => document.getElementById(id);
// The whole screen moves when one comes or goes.
const show = (id, content) => sparingClicks(document.body, () => fill(byId(id), content));
const dismiss = (element) => sparingClicks(document.body, () => element?.remove());

// The complaint that was up when the user last did something. One that came since is unread.
let [seen, unread] = [null, null];
for (const type of ["pointerdown", "keydown", "input", "drop"]) {
  addEventListener(
    type,
    () => {
      [seen, unread] = [byId("complaint").firstChild, null];
    },
    { capture: true },
  );
}

function toast(spec, lines) {
  const onclick = () => element.remove();
  const closer = h("button.square", { "aria-label": "Dismiss", onclick }, icon("cross"));
  const element = h(
    spec,
    icon("warning"),
    h(
      ".lines",
      lines.map((line) => h("p", line)),
    ),
    closer,
  );
  return element;
}

export function complain(text) {
  const element = toast(".toast", [text]);
  unread = text;
  show("complaint", element);
  setTimeout(() => dismiss(element), SHOWN_MS);
}

/** For a button that a field was left for: it does not go on if the field's value was refused. */
export function stopIfRefused(outcome) {
  if (unread) throw new Refusal("bad_request", `${outcome} ${unread}`);
}

/** They stay until they are dismissed, the next ones come, or the screen is left. */
export function warn(lines = []) {
  show("warnings", lines.length > 0 && toast(".warnings", lines));
}

export const withdrawComplaint = () => show("complaint");

/** Says what is going on until `work()` is done, and gives its result. */
export async function working(text, work) {
  const element = byId("working").appendChild(h("p.busy", text));
  try {
    return await work();
  } finally {
    element.remove();
  }
}

/** The action, with any refusal that it meets shown to the user in place of the last. */
export const telling =
  (action) =>
  async (...given) => {
    dismiss(seen);
    try {
      await action(...given);
    } catch (error) {
      complain(refusalOf(error).message);
    }
  };
