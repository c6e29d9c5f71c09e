// Starts the page: the bar at the top, the line to the server, and the screen that the address names.

import { account, offerKey, signedIn, teacherToken } from "./classroom/account.js";
import { classScreen } from "./classroom/screen.js";
import { editorScreen, openInEditor } from "./editor/screen.js";
import { ladderScreen } from "./ladder/screen.js";
import { lobbyScreen } from "./lobby/screen.js";
import { matchScreen } from "./match.js";
import { fill, h, setText, shortcuts } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { addressOf, here } from "./parts/places.js";
import { ignoreRepeats } from "./parts/slips.js";
import { switchTheme } from "./parts/theme.js";
import { complain, telling, warn, withdrawComplaint } from "./parts/toasts.js";
import { iconButton, sign } from "./parts/widgets.js";
import { isRecording } from "./replay/recording.js";
import { openReplay, replayScreen } from "./replay/screen.js";
import { askForPassword, askForToken } from "./unlocking.js";
import { walkScreen } from "./walk/screen.js";
import { meetServer } from "./wire/memory.js";
import { causeOfOffline } from "./wire/reach.js";
import { server } from "./wire/server.js";
import { hasUntriedToken, offerToken, serverToken, tryTokens } from "./wire/tokens.js";
import { workshopScreen } from "./workshop/screen.js";

const SCREENS = {
  match: matchScreen,
  class: classScreen,
  ladder: ladderScreen,
  walk: walkScreen,
  replay: replayScreen,
  editor: editorScreen,
  workshop: workshopScreen,
};
const RETRYING = "Trying to reach the server again…";
const byId = (id) => document.getElementById(id);

let screen = null;
let leaving = new AbortController();

async function enter() {
  const place = placeWithoutSecrets();
  keepTyping();
  withdrawComplaint();
  warn([]);
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  if (server.online && hasUntriedToken()) await telling(learnTokens)(server);
  if (signal.aborted) return;
  showOwner();

  const name = Object.keys(SCREENS).find((known) => known in place);
  for (const link of document.querySelectorAll("#bar nav a")) {
    link.ariaCurrent = link.hash.slice(1) === (name ?? "") ? "page" : null;
  }
  document.title = "Diamond Mine";
  screen = (SCREENS[name] ?? lobbyScreen)(signal, place);
  fill(byId("screen"), screen.element);
  scrollTo(0, 0);
}

/** Takes a token or a student's key out of the address, and keeps it until it can be tried. */
function placeWithoutSecrets() {
  const { token, key, ...place } = here();
  if (token !== undefined) offerToken(token, place.match);
  if (key && "class" in place) {
    offerKey(key);
    // A teacher who tries a student's link wants to see what the student sees.
    if (teacherToken()) place.own = "";
  }
  if ((token ?? key) !== undefined) history.replaceState(null, "", addressOf(place));
  return place;
}

/** A field gives up its value when it loses the focus, which going away does not take from it. */
const keepTyping = () => document.activeElement?.blur();

const showOwner = () => Object.assign(byId("owner"), { hidden: !serverToken() });

function showStudent() {
  const student = server.hello?.classroom && signedIn();
  byId("student").hidden = !student;
  setText(byId("student").lastChild, student?.name ?? "");
}

async function learnTokens(socket) {
  meetServer(server.hello.instance);
  const complaint = await tryTokens(socket);
  if (complaint) complain(complaint);
  showOwner();
  showStudent();
  byId("to-class").hidden = !server.hello.classroom;
  byId("to-ladder").hidden = !server.hello.ladder;
}

function showConnection() {
  byId("offline").hidden = server.online;
  document.body.classList.toggle("offline", !server.online);
  if (server.online) setText(byId("cause"), RETRYING);
}

/** One drop says nothing about the way to the server, so it is asked from the second on. */
async function explainOffline() {
  if (byId("offline").hidden) return;
  const cause = await causeOfOffline();
  if (!server.online) setText(byId("cause"), cause ?? RETRYING);
}

function switchFullScreen() {
  if (document.fullscreenElement) return document.exitFullscreen();
  return document.documentElement.requestFullscreen?.();
}

function acceptDrops() {
  const showTarget = (shown) => document.body.classList.toggle("dropping", shown);
  const open = async (file) => {
    if (await isRecording(file)) await openReplay(file);
    else await (screen.takeFile ?? openInEditor)(file);
  };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    showTarget(false);
    if (!file) return;
    event.preventDefault();
    telling(open)(file);
  });
}

for (const holder of document.querySelectorAll("[data-icon]")) {
  holder.prepend(icon(holder.dataset.icon));
}
byId("tools").append(
  iconButton("Enter a token", "key", askForToken),
  iconButton("Light or dark", "theme", switchTheme),
  h("span.for-projectors", iconButton("Full screen", "projector", switchFullScreen, "f")),
);
shortcuts(undefined, { f: switchFullScreen });
acceptDrops();
ignoreRepeats();
setText(byId("cause"), RETRYING);
addEventListener("beforeunload", keepTyping);
const visit = new AbortController();
addEventListener("hashchange", enter, { signal: visit.signal });
account.addEventListener("signin", showStudent);
server.addEventListener("online", showConnection);
for (const tell of [explainOffline, showConnection]) {
  server.addEventListener("offline", tell, { signal: visit.signal });
}
enter();
const prepare = (socket) => {
  // What could not be done while the line was down can be done now.
  withdrawComplaint();
  return learnTokens(socket);
};
server.addEventListener("quit", () => {
  leaving.abort();
  visit.abort();
  const farewell = "The result is in the terminal. You can close this tab.";
  byId("bar").remove();
  fill(byId("screen"), sign("exit", "You have left the arena", farewell));
});
server.keepUp({ signal: visit.signal, prepare, unlock: askForPassword });
