// The bots that the browser keeps, each under a key of its own, and the starters.

import { thisBrowser } from "../wire/memory.js";
import { offline } from "../wire/socket.js";
import { forgetCopies, noteCopy } from "./copies.js";
import { entryOf } from "./entry.js";
import { BOT, freeName, isWork } from "./storage.js";
import { forgetVersions, keepAnyway } from "./versions.js";

export const STARTERS = {
  "Python, first steps": { language: "python", game: "mine", file: "workshop_first.py" },
  "Python, a miner": { language: "python", game: "mine", file: "workshop.py" },
  "Python, a team": { language: "python", game: "mine", file: "team.py" },
  "Python, a hunter": { language: "python", game: "wumpus", file: "workshop_hunter.py" },
  "JavaScript, first steps": { language: "javascript", game: "mine", file: "workshop_first.js" },
  "JavaScript, a miner": { language: "javascript", game: "mine", file: "workshop.js" },
  "JavaScript, a hunter": { language: "javascript", game: "wumpus", file: "workshop_hunter.js" },
};

/** [{name, language, game, source}], by name. */
export const keptBots = () =>
  thisBrowser
    .names()
    .filter((key) => key.startsWith(BOT))
    .sort()
    .map((key) => thisBrowser.get(key))
    .filter(Boolean);

/** Returns whether it will outlast a reload. Old versions give way to it. */
export const keep = (bot) => keepAnyway(BOT + bot.name, bot);

/** `heir` is the same bot under a new name. */
export function forget(bot, heir) {
  thisBrowser.set(BOT + bot.name, undefined);
  forgetVersions(bot, heir);
}

/** Leaves nothing for the computer's next user: no bot, version, lesson or ladder key. */
export function forgetAllWork() {
  for (const name of thisBrowser.names().filter(isWork)) thisBrowser.set(name, undefined);
  forgetCopies();
}

/** Returns the text of one of the workshop's own files. */
export async function ours(name) {
  const reply = await fetch(new URL(name, import.meta.url)).catch(() => null);
  if (!reply?.ok) throw offline();
  return reply.text();
}

export async function starter(name, kind) {
  const { language, game, file } = STARTERS[kind];
  const bot = { name: freeName(name), language, game, source: await ours(`examples/${file}`) };
  noteCopy(bot);
  return bot;
}

/** Gives a function that makes a bot's zipped folder, dated `mtime`, even once the server has gone. */
export async function zipper({ zipSync }) {
  const [library, node] = await Promise.all(["library.js", "node.js"].map(ours));
  return (bot, mtime = new Date()) => {
    const head = `version = 1\ngame = "${bot.game}"\n`;
    const files =
      bot.language === "python"
        ? { "bot.py": bot.source, "bot.toml": `${head}strategy = "bot.py:${entryOf(bot)}"\n` }
        : {
            "bot.js": bot.source,
            "bot.toml": `${head}command = ["node", "main.js", "${bot.game}"]\ncrew = true\n`,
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
