// @ts-check
// Asks who enters the ladder, and keeps the key of everyone who has from this browser.

import { signedIn } from "../classroom/account.js";
import { askWithBoardName } from "../classroom/ladder.js";
import { enteringCommand } from "../ladder/invitation.js";
import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { button, commandLine, field, link } from "../parts/widgets.js";
import { server } from "../wire/server.js";
import { serverToken } from "../wire/tokens.js";
import { keptKeys, saveKey } from "./keys.js";
import { LADDER_KEY } from "./storage.js";
import { keepAnyway } from "./versions.js";

/** @import { Entrant } from "./keys.js" */

const QUESTION = {
  title: "Enter the ladder",
  text: "Your bot plays as it is now, heat after heat, while this tab is open and awake. You can go on practising.",
  verb: "Play heats",
};
const KEEP_IT =
  "Only this key lets you play under your name again. A browser may forget it, so keep a copy.";

/** Returns the start of the names under which this ladder's keys are kept. */
const shelf = async () => `${LADDER_KEY}${(await server.ask("standings")).ladder} `;

/**
 * Returns those who have entered this ladder here, the latest first.
 * @returns {Promise<Entrant[]>}
 */
export async function keptEntrants() {
  return keptKeys(await shelf());
}

/**
 * Returns the entrant, or nothing if the user thinks better of it.
 * @returns {Promise<Entrant | undefined>}
 */
export async function askWho() {
  const student = server.hello.classroom && signedIn();
  if (!student) return askForName();
  // A student's key serves the ladder too, so there is nothing to enrol or to keep.
  const name = await askWithBoardName(student.key, QUESTION);
  return name ? { name, key: student.key } : undefined;
}

async function askForName() {
  const [start, known] = await Promise.all([shelf(), keptEntrants()]);
  /** @type {Entrant | undefined} */
  let entrant;
  let isNew = false;
  /** @param {{name: string, key?: string}} values */
  const action = async (values) => {
    const namesake = known.find(({ name }) => folded(name) === folded(values.name));
    const typed = values.key?.trim();
    const enrol = async () => {
      const { key } = await server.ask("enrol", { name: values.name, token: serverToken() });
      isNew = true;
      return { name: values.name, key };
    };
    const find = () => {
      if (typed) return entrantWith(typed);
      if (!namesake) return enrol();
      // The owner may have removed that entrant, and then the name is free again.
      return entrantWith(namesake.key).catch((refusal) =>
        enrol().catch(() => Promise.reject(refusal)),
      );
    };
    entrant = await find();
    keepAnyway(start + entrant.key, { ...entrant, at: Date.now() });
  };
  const isDone = await ask({ ...QUESTION, fields: fieldsFor(known), action });
  if (entrant && isNew) await showKey(entrant);
  return isDone ? entrant : undefined;
}

/**
 * @param {string} key
 * @returns {Promise<Entrant>}
 */
const entrantWith = async (key) => ({
  key,
  name: (await server.ask("entrant", { key })).standing.name,
});

/** @param {Entrant[]} known */
function fieldsFor(known) {
  const name = { name: "name", value: known[0]?.name, list: "entrants", required: true };
  const names = known.map((one) => h("option", { value: one.name }));
  const signIn = [
    h("span", "If you are in the class, sign in first."),
    link("Class", "book", "#class"),
  ];
  return [
    server.hello.classroom && h("p.notice", signIn),
    field("Your name", h("input", { ...name, autocomplete: "off" })),
    h("datalist", { id: "entrants" }, names),
    field(
      "Your key, if you have one from elsewhere",
      h("input", { name: "key", autocomplete: "off" }),
    ),
    known.length > 0 && h("details", h("summary", `The key of ${known[0].name}`), keyOf(known[0])),
  ];
}

/** @param {Entrant} entrant */
function showKey(entrant) {
  const title = `The key of ${entrant.name}`;
  return ask({ title, text: KEEP_IT, fields: keyOf(entrant), verb: "I have kept it" });
}

/** @param {Entrant} entrant */
function keyOf({ name, key }) {
  return h(
    ".slot",
    commandLine(key),
    button("Save it as a file", "save", () => saveKey({ name, key })),
    h("small", "To play from a terminal as well:"),
    enteringCommand(name, key),
  );
}

/**
 * As on the ladder, names that differ only in case or spacing are one.
 * @param {string} name
 */
const folded = (name) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
