// @ts-check
// Ends a launch from the course's site: keeps what it gave, and goes on to the Class screen.

import { addressOf } from "../parts/places.js";
import { thisTab } from "../wire/memory.js";
import { keepInstructorToken, offerKey } from "./account.js";

const { key, token, password, assignment } = document.getElementById("entry")?.dataset ?? {};
offerKey(key);
keepInstructorToken(token);
if (password) thisTab.set("password", password);
// Replaced, this page leaves the history, where Back would post the launch again.
location.replace(`../${addressOf({ class: "", own: key && "", assignment })}`);
