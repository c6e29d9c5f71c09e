// Tells the user what could not be done.

import { refusalOf } from "../wire/refusal.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const SHOWN_MS = 15_000;

export function complain(text) {
  const dismiss = () => element.remove();
  const closer = h("button.square", { "aria-label": "Dismiss", onclick: dismiss }, icon("cross"));
  const element = h(".toast", icon("warning"), h("p", text), closer);
  document.getElementById("toasts").replaceChildren(element);
  setTimeout(dismiss, SHOWN_MS);
}

/** The action, with any refusal that it meets shown to the user. */
export const telling =
  (action) =>
  async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      complain(refusalOf(error).message);
    }
  };
