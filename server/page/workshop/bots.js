// The bots that the browser keeps, each under a key of its own, and their files.

import { bytesOf } from "../parts/files.js";
import { thisBrowser } from "../wire/memory.js";
import { Refusal } from "../wire/refusal.js";
import { offline } from "../wire/socket.js";
import { forgetCopies, noteCopy } from "./copies.js";
import { entryOf } from "./runner.js";

export const KEY = "bot v1 ";
export const STARTERS = {
  "Python, a miner": ["python", "workshop.py"],
  "Python, a team": ["python", "team.py"],
  JavaScript: ["javascript", "workshop.js"],
};
export const MOST_BYTES = 500_000;

/** [{name, language, source}], by name. */
export const keptBots = () =>
  thisBrowser
    .names()
    .filter((key) => key.startsWith(KEY))
    .sort()
    .map((key) => thisBrowser.get(key))
    .filter(Boolean);

export const keep = (bot) => thisBrowser.set(KEY + bot.name, bot);
export const forget = (bot) => thisBrowser.set(KEY + bot.name, undefined);

export function forgetAllBots() {
  for (const bot of keptBots()) forget(bot);
  thisBrowser.set("open bot", undefined);
  forgetCopies();
}

/** The name, or the nearest that no bot has. */
export function freeName(wanted) {
  let name = wanted;
  for (let number = 2; thisBrowser.get(KEY + name); number++) name = `${wanted}-${number}`;
  return name;
}

async function ours(name) {
  const reply = await fetch(new URL(name, import.meta.url)).catch(() => null);
  if (!reply?.ok) throw offline();
  return reply.text();
}

export async function starter(name, kind) {
  const [language, file] = STARTERS[kind];
  const bot = { name: freeName(name), language, source: await ours(`examples/${file}`) };
  noteCopy(bot);
  return bot;
}

/** Gives a function that makes a bot's zipped folder, dated `mtime`, even once the server has gone. */
export async function zipper({ zipSync }) {
  const [library, node] = await Promise.all(["library.js", "node.js"].map(ours));
  const head = 'version = 1\ngame = "mine"\n';
  return (bot, mtime = new Date()) => {
    const files =
      bot.language === "python"
        ? { "bot.py": bot.source, "bot.toml": `${head}strategy = "bot.py:${entryOf(bot)}"\n` }
        : {
            "bot.js": bot.source,
            "bot.toml": `${head}command = ["node", "main.js"]\ncrew = true\n`,
            "package.json": '{ "type": "module" }\n',
            "library.js": library,
            "main.js": node,
          };
    const encoded = Object.entries(files).map(([name, text]) => [
      name,
      new TextEncoder().encode(text),
    ]);
    return new File([zipSync(Object.fromEntries(encoded), { mtime })], `${bot.name}.zip`);
  };
}

/** From a .py, a .js, or a zip that has a bot.py or a bot.js. */
export async function opened(file, { unzipSync }) {
  const refusal = (cause) => new Refusal("bad_file", `${file.name} ${cause}.`);
  let [name, bytes] = [file.name, await bytesOf(file, 0, 20 * MOST_BYTES)];
  try {
    const filter = (entry) =>
      /(^|\/)bot\.(py|js)$/.test(entry.name) && entry.originalSize <= MOST_BYTES;
    if (/\.zip$/i.test(name)) [[name, bytes]] = Object.entries(unzipSync(bytes, { filter }));
  } catch {
    throw refusal("is not a zip with a bot.py or a bot.js in it");
  }
  const language = { py: "python", js: "javascript" }[name.toLowerCase().split(".").at(-1)];
  if (!language) throw refusal("is no bot: open a .py, a .js, or a zip from Download");
  if (bytes.length > MOST_BYTES) throw refusal("is too large to keep in a browser");
  try {
    const source = new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
    return { name: freeName(file.name.replace(/\.\w+$/, "")), language, source };
  } catch {
    throw refusal("is not text in UTF-8. Save it as that");
  }
}
