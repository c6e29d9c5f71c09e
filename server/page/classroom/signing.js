// @ts-check
// Signing a student in, and signing them out of a computer that others use too.

import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { save } from "../parts/files.js";
import { button, field } from "../parts/widgets.js";
import { secretInput } from "../unlocking.js";
import { thisBrowser } from "../wire/memory.js";
import { Refusal } from "../wire/refusal.js";
import { forgetAllWork, keptBots } from "../workshop/bots.js";
import { hasCopy } from "../workshop/copies.js";
import { keptKeys, saveKey } from "../workshop/keys.js";
import { laterWork } from "../workshop/versions.js";
import { remember, signedIn } from "./account.js";
import { request } from "./asking.js";

/** @import { Account } from "./account.js" */
/** @import { Bot } from "../workshop/copies.js" */
/** @import { Entrant } from "../workshop/keys.js" */

export const WHERE_FROM = "Your teacher gave you a key, or a link with the key in it.";

export const keyField = () => field("Your key", secretInput("key"));

/**
 * Somebody else who is still signed in is signed out first. May be refused.
 * @param {string} typed A key, or a whole link.
 */
export async function signIn(typed) {
  const key = typed.replace(/^.*#class&key=/, "").trim();
  const { name, id } = (await request("class", { key })).student;
  const before = signedIn();
  if (!before || before.id === id) return remember({ key, name, id });
  // Or they would go on, and hand in as the other.
  if (!(await askToSignOut(before, { key, name, id }))) {
    throw new Refusal("forbidden", `${name} is not signed in, since ${before.name} still is.`);
  }
}

/** Returns the student who is signed in, after asking for a key if nobody is. */
export async function askToSignIn() {
  /** @param {{key: string}} values */
  const action = ({ key }) => signIn(key);
  if (!signedIn()) {
    await ask({ title: "Sign in", text: WHERE_FROM, fields: keyField(), verb: "Sign in", action });
  }
  return signedIn();
}

/**
 * @param {Account} student
 * @param {Account} [successor] Who signs in instead.
 */
export function askToSignOut(student, successor) {
  /** @type {Bot[]} */
  const bots = keptBots();
  const entrants = keptKeys().filter(({ key }) => key !== student.key);
  /** @param {{fate?: string}} values */
  const action = ({ fate }) => {
    if (fate === "remove") forgetAllWork();
    forgetOnLadders(student.key);
    remember(successor);
  };
  const next = successor ? ` Then ${successor.name} is signed in.` : "";
  return ask({
    title: `Sign ${student.name} out?`,
    text: `This browser forgets the key. What was handed in stays on the server.${next}`,
    fields: bots.length + entrants.length > 0 && aboutWork(bots, entrants),
    verb: "Sign out",
    action,
  });
}

/**
 * Lists the workshop's bots and ladder keys, and asks what becomes of them.
 * If anything could be lost, the student must choose.
 * @param {Bot[]} bots
 * @param {Entrant[]} entrants
 */
function aboutWork(bots, entrants) {
  const isSafe = !(entrants.length || bots.some(onlyHere));
  const choices = [
    !isSafe && h("option", { value: "" }, "Choose…"),
    h("option", { value: "remove" }, "Remove them: others use this computer"),
    h("option", { value: "leave" }, "Leave them: this computer is mine"),
  ];
  return [
    h(
      "ul.lines-of",
      { "aria-label": "Bots in this browser" },
      bots.map(botRow),
      entrants.map(keyRow),
    ),
    !isSafe && h("p.notice", "What is only here is lost if you remove it. Download it first."),
    field("The workshop's bots", h("select", { name: "fate", required: true }, choices)),
    h("p.small", "A bot's earlier versions go with it."),
  ];
}

/**
 * Returns the bot with its newest code of which there is no copy, if it has any.
 * @param {Bot} bot
 */
const onlyHere = (bot) => [bot, laterWork(bot)].find((code) => code && !hasCopy(code));

/** @param {Entrant} entrant */
function keyRow(entrant) {
  const download = button("Download", "save", () => saveKey(entrant));
  const name = h("b.who", `The ladder key of ${entrant.name}`);
  return h("li", name, h("span.chip.removed", "only here"), download);
}

/** @param {Bot} bot */
function botRow(bot) {
  const name = h("b.who", bot.name);
  const code = onlyHere(bot);
  if (!code) return h("li", name, h("span.chip", "nothing to lose"));
  const file = `${bot.name}.${bot.language === "python" ? "py" : "js"}`;
  const download = button("Download", "save", () => save(file, code.source));
  const state = code === bot ? "only here" : "a later version is only here";
  return h("li", name, h("span.chip.removed", state), download);
}

/**
 * The workshop keeps a key that was typed into its question for the ladder.
 * @param {string} key
 */
function forgetOnLadders(key) {
  for (const name of thisBrowser.names()) {
    if (thisBrowser.get(name)?.key === key && name.startsWith("ladder key")) {
      thisBrowser.set(name, undefined);
    }
  }
}
