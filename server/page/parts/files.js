// The user's own files: choosing one, reading its text, saving one.

import { Refusal } from "../wire/refusal.js";
import { h } from "./dom.js";
import { button } from "./widgets.js";

const MAX_TEXT_BYTES = 4 * 2 ** 20;

/** A button that asks for a file, and hands it to `take`. */
export function fileButton(label, take, kind) {
  const choose = () =>
    new Promise((resolve) => {
      const input = h("input", { type: "file", onchange: () => resolve(input.files[0]) });
      input.click();
    });
  return button(label, "open", async () => take(await choose()), kind);
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function bytesOf(file) {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Refusal("bad_file", `${file.name} cannot be read. Is it a folder, or has it moved?`);
  }
}

/** Gives a maze or cave file's text to `send`. The server reads it; its complaint gets the name. */
export async function sendText(file, send) {
  if (file.size > MAX_TEXT_BYTES) {
    throw new Refusal(
      "bad_file",
      `${file.name} is larger than 4 MiB, the most for a maze or caves.`,
    );
  }
  const text = decode(await bytesOf(file), file.name);
  try {
    return await send(text);
  } catch (error) {
    if (error.code !== "bad_maze") throw error;
    throw new Refusal(
      error.code,
      error.message.replace(/^\w+_text/, () => file.name),
    );
  }
}

/** The same order of guesses as mazes/decoding.py. */
function decode(bytes, name) {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) {
    return new TextDecoder("utf-16le").decode(bytes);
  }
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) {
    return new TextDecoder("utf-16be").decode(bytes);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const western = new TextDecoder("windows-1252").decode(bytes);
    const declared = western.slice(0, 1000).match(/<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)/i)?.[1];
    if (!declared || /^(utf|latin.?1$)/i.test(declared)) return western;
    try {
      return new TextDecoder(declared).decode(bytes);
    } catch {
      throw new Refusal(
        "bad_file",
        `${name}: the encoding ${declared} is unknown; save it as UTF-8`,
      );
    }
  }
}
