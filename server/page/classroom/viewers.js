// @ts-check
// Dialogs that show the marker's page about a version or a mark, and a version's code.

import { ask } from "../parts/dialogs.js";
import { fill, h } from "../parts/dom.js";
import { button, field, options } from "../parts/widgets.js";
import { HELPERS } from "../workshop/laid-out.js";
import { request, requestAside } from "./asking.js";

/** @import { Whose } from "./shapes.js" */

const NOT_SHOWN = "This file is large, or is not text. Download the version to read it.";
const PROGRAM = /\.(py|js|mjs|ts|java|kt|c|cc|cpp|cs|go|rs|rb|hs)$/i;

/**
 * @param {Whose} whose
 * @param {number} [version] Without it, the page is that of the final mark.
 */
export function pageButton(whose, version) {
  const title = version ? `The page of version ${version}` : "The page of the mark";
  return button("Page", "eye", async () => {
    const { path } = await request("feedback", { ...whose, version });
    const frame = h("iframe.viewer", { src: path, title });
    // A dialog does not hear the keys that are pressed in a frame.
    const hear = (/** @type {KeyboardEvent} */ { key }) =>
      key === "Escape" && frame.closest("dialog").close();
    frame.addEventListener("load", () => frame.contentDocument?.addEventListener("keydown", hear));
    await ask({ title, fields: frame, verb: "Close" });
  });
}

/**
 * @param {Whose} whose
 * @param {number} version
 */
export async function showCode(whose, version) {
  const { files } = await requestAside("source", { ...whose, version });
  const names = Object.keys(files);
  const programs = names.filter((name) => PROGRAM.test(name));
  const first = programs.find((name) => !HELPERS.includes(name)) ?? programs[0];
  const listing = h("pre.viewer.listing", { tabindex: 0, "aria-label": "Code" });
  const show = () => {
    const text = names.length ? files[choice.value] : "The marker found no files in this version.";
    fill(listing, text ?? NOT_SHOWN);
    listing.scrollTo(0, 0);
  };
  const choice = h("select", { onchange: show }, options(names, first));
  show();
  const fields = [names.length > 0 && field("File", choice), listing];
  await ask({ title: `The code of version ${version}`, fields, verb: "Close" });
}
