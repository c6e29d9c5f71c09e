// Questions that need an answer before the page goes on.

import { refusalOf } from "../wire/refusal.js";
import { h } from "./dom.js";
import { withdrawComplaint } from "./toasts.js";
import { button, valuesOf } from "./widgets.js";

/**
 * Shows a form, and gives its values to `action`. If that is refused, the form stays and says why.
 * One that is `required`, or has no `action`, has no Cancel.
 * Resolves, when the form has closed, to whether it was done.
 * @param {{title: string, text?: string, fields?: unknown, verb: string,
 *   action?: (values: any) => unknown, danger?: boolean, required?: boolean}} question
 */
export function ask({ title, text, fields, verb, action, danger, required }) {
  const fault = h("p.fault", { role: "alert" });
  const confirm = h(danger ? "button.danger" : "button.primary", verb);
  const cancel = !required && action && button("Cancel", null, () => dialog.close());
  const onsubmit = async (event) => {
    event.preventDefault();
    if (confirm.ariaBusy) return;
    confirm.ariaBusy = "true";
    fault.textContent = "";
    withdrawComplaint();
    try {
      await action?.(valuesOf(event.target));
      dialog.close("done");
    } catch (error) {
      fault.textContent = inFormsWords(refusalOf(error), form);
    } finally {
      confirm.ariaBusy = null;
    }
  };
  const parts = [h("h2", title), text && h("p", text), fields, fault];
  const form = h("form", { onsubmit, novalidate: true }, parts, h(".actions", cancel, confirm));
  const dialog = document.body.appendChild(h("dialog", { "aria-label": title }, form));
  if (required) dialog.addEventListener("cancel", (event) => event.preventDefault());
  else addEventListener("hashchange", () => dialog.close(), { once: true });
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    });
  });
}

/** Whether the user does want something that cannot be undone. */
export const confirmed = (question) => ask({ ...question, danger: true, action: () => {} });

/** A field that the form has is called by its label. */
function inFormsWords({ message, field }, form) {
  const label = field && form.elements[field]?.closest("label").firstChild.textContent;
  return label ? `“${label}”${message.slice(message.indexOf(" will not do:"))}` : message;
}
