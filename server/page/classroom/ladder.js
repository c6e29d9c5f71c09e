// @ts-check
// A student on the ladder: their name on the board, and the bot that they leave to play there.

import { onLadder } from "../ladder/places.js";
import { ask } from "../parts/dialogs.js";
import { h, refilling } from "../parts/dom.js";
import { fileButton } from "../parts/files.js";
import { button, facts, field, panel } from "../parts/widgets.js";
import { number } from "../parts/words.js";
import { pause } from "../wire/retrying.js";
import { request, requestAside } from "./asking.js";
import { follow } from "./feed.js";
import { noticeSlot } from "./frame.js";
import { zipToSend } from "./handing.js";
import { localTime } from "./wording.js";

/** @import { KeptBot, Rung } from "./shapes.js" */

// How often it asks while a new bot waits for its first heat, and at other times.
const NEW_MS = 2000;
const USUAL_MS = 20_000;
const STATES = { waiting: "Waiting for a heat", playing: "Playing a heat", resting: "Resting" };
const NONE_KEPT = "Leave a bot here, and it plays while you are away.";
const RESTS = "It has failed, and plays no more. Mend it, and leave it again.";

/**
 * Asks a question that also lets the student choose their name on the board, which anyone can read.
 * Returns that name, or nothing if they think better of it.
 * @param {string} key
 * @param {{title: string, text: string, verb: string}} question
 * @param {() => Promise<unknown>} [then] What is done once they have the name.
 */
export async function askWithBoardName(key, question, then) {
  let { name } = (await request("entrant", { key })).standing;
  const input = h("input", { name: "to", value: name, required: true, autocomplete: "off" });
  /** @param {{to: string}} values */
  const action = async ({ to }) => {
    if (to.trim() !== name) await request("rename", { key, to });
    name = to.trim();
    await then?.();
  };
  const fields = field("Your name on the board, which anyone can read", input);
  return (await ask({ ...question, fields, action })) ? name : undefined;
}

/**
 * Returns whether the bot was left. May be refused.
 * @param {string} key
 * @param {File} file
 */
export async function askToLeave(key, file) {
  const zip = await zipToSend(file);
  const question = {
    title: `Leave ${file.name} on the ladder`,
    text: "It plays with nobody there, in place of any bot that you left before. This is not a hand-in, and earns no mark.",
    verb: "Leave it there",
  };
  return Boolean(await askWithBoardName(key, question, () => requestAside("keep", { key, zip })));
}

/**
 * @param {AbortSignal} signal
 * @param {string} key
 */
export function ladderCard(signal, key) {
  const state = h(".column");
  const refill = refilling(state);
  const notice = noticeSlot();
  /** @type {(work: (file: File) => Promise<unknown>) => (file: File) => Promise<void>} */
  const refreshing = (work) => async (file) => {
    await work(file);
    refresh();
  };
  const question = {
    title: "Your name on the board",
    text: "Your teacher still sees who you are.",
    verb: "Rename",
  };
  const leave = fileButton(
    "Leave a zip",
    refreshing((file) => askToLeave(key, file)),
  );
  const takeOff = button(
    "Take it off",
    "cross",
    refreshing(() => request("unkeep", { key })),
  );
  const rename = button(
    "Change my name",
    "pencil",
    refreshing(() => askWithBoardName(key, question)),
  );
  takeOff.hidden = true;
  const refresh = follow(signal, {
    read: () => Promise.all([request("entrant", { key }), request("keep", { key })]),
    show: ([{ standing }, { kept }]) => {
      notice.show();
      takeOff.hidden = !kept;
      refill([standing, kept], () => stateOf(standing, kept));
    },
    wait: ([, { kept }], stale) => {
      const isNew = kept && !kept.heats && !kept.why;
      return pause(isNew ? NEW_MS : USUAL_MS, stale);
    },
    refuse: ({ message }) => notice.show(message),
  });
  return panel("climber", "Ladder", notice.element, state, h(".actions", leave, takeOff, rename));
}

/**
 * @param {Rung} standing
 * @param {?KeptBot} kept
 */
function stateOf({ name, heats, rank, rating }, kept) {
  const known = [
    ["Name", heats ? h("a", { href: onLadder({ entrant: name }) }, name) : name],
    heats && ["Rank", `${number(rank)}, rated ${rating}`],
    kept && ["Your bot", STATES[kept.state]],
    kept && [`Version ${kept.version}`, localTime(kept.at)],
    kept && ["Its heats", number(kept.heats)],
  ];
  return [
    facts(known.filter(Boolean)),
    !kept && h("p.small", NONE_KEPT),
    kept?.state === "resting" && h("p.notice", RESTS),
    kept?.why && h("pre.fault.long", { tabindex: 0, "aria-label": "How it failed" }, kept.why),
  ];
}
