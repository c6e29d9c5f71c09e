// The user's own files: choosing one, sending one to the server, saving one.

import { Refusal } from "../wire/refusal.js";
import { h } from "./dom.js";
import { telling, working } from "./toasts.js";
import { button } from "./widgets.js";

const MAX_SENT_BYTES = 4 * 2 ** 20;

/** A button that asks for a file, and hands it to `take`. */
export function fileButton(label, take, kind) {
  // iOS Safari may collect an input that is not on the page, and the chosen file with it.
  const chooser = document.getElementById("chooser");
  const choose = () => {
    chooser.value = "";
    chooser.onchange = telling(() => chooser.files[0] && take(chooser.files[0]));
    chooser.click();
  };
  return button(label, "open", choose, kind);
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The mark at its start tells a spreadsheet that it is UTF-8. */
export const saveSheet = (name, csv) => save(name, `\ufeff${csv}`);

export async function bytesOf(file, start, end) {
  try {
    return new Uint8Array(await file.slice(start, end).arrayBuffer());
  } catch {
    throw new Refusal("bad_file", `${file.name} cannot be read. Is it a folder, or has it moved?`);
  }
}

/** Gives a maze or cave file's bytes to `send`, in base64. What the server says gets its name. */
export async function sendFile(file, send) {
  if (file.size > MAX_SENT_BYTES) {
    throw new Refusal(
      "bad_file",
      `${file.name} is larger than 4 MiB, the most for a maze or caves.`,
    );
  }
  try {
    return await working(`Loading ${file.name}…`, async () => send(await base64Of(file)));
  } catch (error) {
    if (error.code !== "bad_maze") throw error;
    throw new Refusal(
      error.code,
      error.message.replace(/^\w+_bytes/, () => file.name),
    );
  }
}

export const base64Of = async (file) =>
  btoa(Array.from(await bytesOf(file), (byte) => String.fromCharCode(byte)).join(""));

export const fileOf = (base64, name) =>
  new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name);
