// @ts-check
// The Class screen: the teacher's with a token, a student's with their key, or else a sign-in.

import { fill, h } from "../parts/dom.js";
import { go } from "../parts/places.js";
import { telling } from "../parts/toasts.js";
import { button, sign, valuesOf } from "../parts/widgets.js";
import { askForToken } from "../unlocking.js";
import { Refusal, refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { account, offerKey, signedIn, teacherToken, untriedKey } from "./account.js";
import { askToSignOut, keyField, signIn, WHERE_FROM } from "./signing.js";
import { studentScreen } from "./student.js";
import { teacherScreen } from "./teacher.js";

/** @import { Place } from "./shapes.js" */
/** @typedef {{element: HTMLElement, takeFile?: (file: File) => Promise<void>}} Screen */

const NO_CLASS = "Start the server with mine-server --class DIR, and students can hand in to it.";

/**
 * @param {AbortSignal} signal
 * @param {Place} place With `own`, it is the student's even in a tab that has a teacher's token.
 */
export function classScreen(signal, place) {
  document.title = "Class · Diamond Mine";
  const element = h(".match");
  /** @type {Screen | undefined} */
  let shown;
  let visit = new AbortController();
  signal.addEventListener("abort", () => visit.abort());

  /** @param {(signal: AbortSignal) => Screen} make */
  const show = (make) => {
    if (signal.aborted) return;
    visit.abort();
    visit = new AbortController();
    shown = make(visit.signal);
    fill(element, shown.element);
  };
  /** @param {Refusal} refusal */
  const showRefusal = ({ message }) => show(() => signInScreen(message));

  /** @param {AbortSignal} visiting */
  const whoever = (visiting) => {
    const student = signedIn();
    if (!server.hello.classroom) {
      return { element: sign("book", "This server has no class", NO_CLASS) };
    }
    if (teacherToken() && !("own" in place)) return teacherScreen(visiting, place);
    return student ? studentScreen(visiting, place, student, showRefusal) : signInScreen();
  };

  // A line that has come back changes nothing, unless the server or the token is another.
  let shownFor = "";
  const enter = async () => {
    const refusal = await tryOfferedKey();
    const asker = JSON.stringify([server.hello.classroom, teacherToken(), signedIn()?.key]);
    if (refusal) showRefusal(refusal);
    else if (asker !== shownFor) show(whoever);
    shownFor = refusal ? "" : asker;
  };
  server.addEventListener("online", enter, { signal });
  // Signing out must not need the server.
  if (server.hello) enter();
  account.addEventListener("signin", () => server.hello && enter(), { signal });

  /** @param {File} file */
  const takeFile = async (file) => {
    if (!shown?.takeFile) throw new Refusal("bad_file", "Sign in first, and then drop it again.");
    await shown.takeFile(file);
  };
  return { element, takeFile };
}

/** Signs in with the key from a link, if there is one. Returns its refusal. */
async function tryOfferedKey() {
  const key = untriedKey();
  if (key === undefined) return null;
  offerKey(undefined);
  try {
    if (server.hello.classroom) await signIn(key);
    return null;
  } catch (error) {
    const refusal = refusalOf(error);
    if (refusal.code === "offline") offerKey(key);
    return refusal;
  }
}

/** @param {string} [complaint] */
function signInScreen(complaint) {
  const student = signedIn();
  /** @param {SubmitEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    await signIn(valuesOf(form).key);
    // The key may be the one that is kept already.
    if (form.isConnected) await go({ class: "", own: teacherToken() && "" });
  };
  const form = h(
    "form.group",
    { onsubmit: telling(submit), novalidate: true },
    keyField(),
    h("button.primary", "Sign in"),
  );
  const element = sign("book", "Sign in to your class", WHERE_FROM);
  element.append(
    h("p.fault", { role: "alert" }, complaint),
    form,
    h("p.small", "On a computer that others use, sign out when you leave."),
    h(
      ".actions",
      student && button(`Sign ${student.name} out`, "exit", () => askToSignOut(student)),
      !teacherToken() && button("I am the teacher", "key", askForToken),
    ),
  );
  return { element };
}
