// @ts-check
// Who is signed in. All of a browser's tabs share one student, and forget them together.
// A teacher is signed in to one tab.

import { thisBrowser, thisTab } from "../wire/memory.js";
import { serverToken } from "../wire/tokens.js";

/** @typedef {{key: string, name: string, id: string}} Account */

const STUDENT = "student v1";
const UNTRIED = "untried key";
const INSTRUCTOR = "instructor token";

/** It sends `signin`, and `signout` just before the page is loaded afresh. */
export const account = new EventTarget();

/** @returns {Account | undefined} */
export const signedIn = () => thisBrowser.get(STUDENT);

// Whose work this tab may be holding.
let known = signedIn()?.id;

/**
 * Puts this student in the place of whoever is signed in. `undefined` leaves nobody.
 * @param {Account | undefined} student
 */
export function remember(student) {
  thisBrowser.set(STUDENT, student);
  notice();
}

/**
 * Keeps a key from a link until the server can say whose it is. `undefined` drops it.
 * @param {string | undefined} key
 */
export const offerKey = (key) => thisTab.set(UNTRIED, key);

/** @returns {string | undefined} */
export const untriedKey = () => thisTab.get(UNTRIED);

/**
 * Keeps the token that the course's site has led to. `undefined` drops it.
 * @param {string | undefined} token
 */
export const keepInstructorToken = (token) => thisTab.set(INSTRUCTOR, token);

/**
 * The owner's token, or else an instructor's, which opens only the Class screen.
 * @returns {string | undefined}
 */
export const teacherToken = () => serverToken() ?? thisTab.get(INSTRUCTOR);

/** Loading the page afresh is the one sure way to drop all that its screens hold. */
export function startAfresh() {
  for (const name of ["recording", "bookmark"]) thisTab.set(name, undefined);
  account.dispatchEvent(new Event("signout"));
  location.reload();
}

function notice() {
  const before = known;
  known = signedIn()?.id;
  if (before !== undefined && before !== known) startAfresh();
  else account.dispatchEvent(new Event("signin"));
}

addEventListener("storage", ({ key }) => (key === STUDENT || key === null) && notice());
// The Back button can bring a page back that heard nothing while it was away.
addEventListener("pageshow", ({ persisted }) => persisted && notice());
