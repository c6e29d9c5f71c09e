// @ts-check
// Sends a zip to the class, once the student has seen what that will mean.

import { ask } from "../parts/dialogs.js";
import { fill, h } from "../parts/dom.js";
import { base64Of } from "../parts/files.js";
import { here } from "../parts/places.js";
import { field } from "../parts/widgets.js";
import { number } from "../parts/words.js";
import { Refusal } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { requestAside } from "./asking.js";
import { isOverdue, nextToDo } from "./choosing.js";
import { dueWords, termsWords } from "./wording.js";

/** @import { Account } from "./account.js" */
/** @import { HandedIn, OwnWork } from "./shapes.js" */

/**
 * Returns the file in base64. One that the server would not take is refused.
 * @param {File} file
 */
export async function zipToSend(file) {
  const { hand_in_bytes, request_bytes, seated_request_bytes } = server.hello.limits;
  // Base64 is a third longer, and the rest of the request needs a little room too.
  const fitting = Math.floor((request_bytes - seated_request_bytes) / 4) * 3;
  const most = Math.min(hand_in_bytes, fitting);
  if (file.size > most) {
    const size = `${file.name} has ${number(file.size)} bytes, and a hand-in may have ${number(most)}`;
    throw new Refusal("bad_file", `${size}. Take out the files that the bot does not need.`);
  }
  const zip = await base64Of(file);
  if (!atob(zip.slice(0, 4)).startsWith("PK")) {
    throw new Refusal(
      "bad_file",
      `${file.name} is not a zip. Zip the bot's folder, and send that.`,
    );
  }
  return zip;
}

/**
 * Returns what was handed in, or nothing if the student thinks better of it. May be refused.
 * @param {Account} student
 * @param {File} file
 * @param {OwnWork[]} works Those that it could be for. They are open, and there is at least one.
 */
export async function askToHandIn({ key }, file, works) {
  const zip = await zipToSend(file);
  const usual = works.find((work) => work.assignment === here().assignment) ?? nextToDo(works);
  const terms = h(".terms-of", { role: "status" });
  const chosen = () => works[choice.selectedIndex];
  const showTerms = () => fill(terms, termsOf(chosen()));
  const choice = h(
    "select",
    { onchange: showTerms },
    works.map((work) => h("option", { selected: work === usual }, work.title)),
  );
  showTerms();

  /** @type {Promise<{work: OwnWork, version: HandedIn}> | undefined} */
  let receipt;
  const action = () => {
    const work = chosen();
    const sending = requestAside("handin", { key, assignment: work.assignment, zip });
    receipt = sending.then((version) => ({ work, version }));
    // The dialog tells of a refusal.
    return receipt.catch((error) => {
      receipt = undefined;
      throw error;
    });
  };
  await ask({
    title: `Hand in ${file.name}`,
    fields: [field("Assignment", choice), terms],
    verb: "Hand it in",
    action,
  });
  // Cancel cannot call back a zip that is on its way, so the student is told how that ends.
  return receipt;
}

/** @param {OwnWork} work */
function termsOf(work) {
  const isLate = isOverdue(work);
  const replaces = work.keep !== "best" && work.versions.length > 0;
  const warning = `It will be late${replaces ? ", and will count in place of the last version" : ""}.`;
  const { name, group } = work.student;
  return [
    h("p", group ? `From ${name}, for all of the group ${group}.` : `From ${name}.`),
    h("p.small", `${dueWords(work)}. ${termsWords(work)}`),
    isLate && h("p.notice", warning),
  ];
}
