// @ts-check
// What a teacher needs to add the class to a course's site, and how far that has got.

import { h, refilling } from "../parts/dom.js";
import { commandLine, panel } from "../parts/widgets.js";
import { counted } from "../parts/words.js";
import { server } from "../wire/server.js";
import { noticeSlot, paneHeading, tableOf } from "./frame.js";

/** @import { CourseSite, Homework, WholeClass } from "./shapes.js" */

const PURPOSE =
  "As an LTI 1.3 tool of Moodle, Canvas or another site, this class signs students in and fills the gradebook.";
const UNABLE =
  "For that, install the lti extra (pip install '.[lti]'), and start the server with a --public-url that begins with https://.";
const REGISTER =
  "Let the tool have names and e-mail addresses, let it send grades, and have it open in a new window.";
const DESCRIBE =
  "The site then shows these values. Write them in lti.toml, in the class's folder. No restart is needed.";
const FIND_COURSE =
  "Follow one of the links. The page that refuses you shows the id that lti.toml lacks.";
const ADD_ADDRESSES = "Upload it again with a column email, or a link gives each a second row.";
const LINK =
  "Give each link a grade, and the custom parameter below or, as in Canvas, the URL. Its column is found when anyone follows it.";
const NOTES = {
  unset: "Not set up",
  mistake: "lti.toml has a mistake",
  no_course: "No course yet",
  ready: "Set up",
};
const ADDRESSES = [
  ["Tool URL and redirection URI", "lti/launch"],
  ["Initiate login URL", "lti/login"],
  ["Public keyset (JWK) URL", "lti/keys"],
];
const FILE = `issuer = ""         # The platform's ID. In Moodle, that is its address.
client_id = ""
auth_url = ""       # In Moodle: ADDRESS/mod/lti/auth.php
token_url = ""      # In Moodle: ADDRESS/mod/lti/token.php
keys_url = ""       # In Moodle: ADDRESS/mod/lti/certs.php
deployment_id = ""  # Leave these two empty, if you do not know them.
context_id = ""`;

/** @param {?CourseSite} site */
export const siteNote = (site) =>
  site?.without_email ? "The roster lacks addresses" : NOTES[site?.state ?? "unset"];

/** @param {?CourseSite} site */
function warningOf(site) {
  if (!site) return UNABLE;
  if (site.state === "no_course") return FIND_COURSE;
  if (!site.without_email) return site.problem;
  return `The roster has no e-mail address for ${counted(site.without_email, "student")}. ${ADD_ADDRESSES}`;
}

export function sitePane() {
  const heading = paneHeading();
  const notice = noticeSlot();
  const steps = h(".column");
  const refill = refilling(steps);
  heading.show("Course site", PURPOSE);
  /** @param {WholeClass} whole */
  const show = ({ site, assignments }) => {
    notice.show(warningOf(site));
    refill([site, assignments], () => site && stepsOf(site, assignments));
  };
  return { elements: [heading.element, notice.element, steps], show };
}

/** @param {string} assignment */
const urlOf = (assignment) =>
  `${server.hello.public_url}lti/launch?${new URLSearchParams({ assignment })}`;

/**
 * @param {CourseSite} site
 * @param {Homework[]} assignments
 */
function stepsOf({ linked }, assignments) {
  const addresses = ADDRESSES.map(([name, path]) =>
    h("tr", h("th", { scope: "row" }, name), h("td", commandLine(server.hello.public_url + path))),
  );
  const links = assignments.map(({ assignment, title }) =>
    h(
      "tr",
      h("th", { scope: "row" }, title),
      h("td", commandLine(`assignment=${assignment}`), commandLine(urlOf(assignment))),
      h(
        "td",
        linked.includes(assignment) ? h("span.chip.out", "found") : h("span.chip", "not found"),
      ),
    ),
  );
  return [
    panel(
      "step",
      "1. Add a tool to the site",
      h("p", REGISTER),
      tableOf("Addresses", ["Setting", "Paste this"], h("tbody", addresses)),
    ),
    panel("step", "2. Tell this server", h("p", DESCRIBE), commandLine(FILE)),
    panel(
      "step",
      "3. Add a link for each assignment",
      h("p", LINK),
      tableOf("Links", ["Assignment", "Custom parameter, or URL", "Column"], h("tbody", links)),
    ),
  ];
}
