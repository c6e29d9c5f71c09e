// @ts-check
// Signing a student in, and signing them out of a computer that others use too.

import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { save } from "../parts/files.js";
import { button, field } from "../parts/widgets.js";
import { secretInput } from "../unlocking.js";
import { thisBrowser } from "../wire/memory.js";
import { Refusal } from "../wire/refusal.js";
import { forgetAllBots, keptBots } from "../workshop/bots.js";
import { hasCopy } from "../workshop/copies.js";
import { remember, signedIn } from "./account.js";
import { request } from "./asking.js";

/** @import { Account } from "./account.js" */
/** @import { Bot } from "../workshop/copies.js" */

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
  /** @param {{fate?: string}} values */
  const action = ({ fate }) => {
    if (fate === "remove") forgetAllBots();
    forgetOnLadders(student.key);
    remember(successor);
  };
  const next = successor ? ` Then ${successor.name} is signed in.` : "";
  return ask({
    title: `Sign ${student.name} out?`,
    text: `This browser forgets the key. What was handed in stays on the server.${next}`,
    fields: bots.length > 0 && aboutBots(bots),
    verb: "Sign out",
    action,
  });
}

/**
 * Lists the workshop's bots, and asks what becomes of them. If work could be lost, the student must choose.
 * @param {Bot[]} bots
 */
function aboutBots(bots) {
  const isSafe = bots.every(hasCopy);
  const choices = [
    !isSafe && h("option", { value: "" }, "Choose…"),
    h("option", { value: "remove" }, "Remove them: others use this computer"),
    h("option", { value: "leave" }, "Leave them: this computer is mine"),
  ];
  return [
    h("ul.lines-of", { "aria-label": "Bots in this browser" }, bots.map(botRow)),
    !isSafe &&
      h("p.notice", "A bot that is only here is lost if you remove it. Download it first."),
    field("The workshop's bots", h("select", { name: "fate", required: true }, choices)),
  ];
}

/** @param {Bot} bot */
function botRow(bot) {
  const name = h("b.who", bot.name);
  if (hasCopy(bot)) return h("li", name, h("span.chip", "nothing to lose"));
  const file = `${bot.name}.${bot.language === "python" ? "py" : "js"}`;
  const download = button("Download", "save", () => save(file, bot.source));
  return h("li", name, h("span.chip.removed", "only here"), download);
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
