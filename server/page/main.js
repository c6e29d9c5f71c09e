// Starts the page: the bar at the top, the line to the server, and the screen that the address names.

import { editorScreen, openInEditor } from "./editor/screen.js";
import { lobbyScreen } from "./lobby/screen.js";
import { matchScreen } from "./match.js";
import { fill, h, shortcuts } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { addressOf, here } from "./parts/places.js";
import { switchTheme } from "./parts/theme.js";
import { complain, telling } from "./parts/toasts.js";
import { iconButton } from "./parts/widgets.js";
import { isRecording } from "./replay/recording.js";
import { openReplay, replayScreen } from "./replay/screen.js";
import { askForPassword, askForToken } from "./unlocking.js";
import { walkScreen } from "./walk/screen.js";
import { server } from "./wire/server.js";
import { hasUntriedToken, offerToken, serverToken, tryTokens } from "./wire/tokens.js";

const SCREENS = {
  match: matchScreen,
  walk: walkScreen,
  replay: replayScreen,
  editor: editorScreen,
};
const byId = (id) => document.getElementById(id);

let screen = null;
let leaving = new AbortController();

async function enter() {
  const { token, ...place } = here();
  if (token !== undefined) {
    history.replaceState(null, "", addressOf(place));
    offerToken(token, place.match);
  }
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  if (server.online && hasUntriedToken()) await telling(learnTokens)(server);
  if (signal.aborted) return;

  const name = Object.keys(SCREENS).find((known) => known in place);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash.slice(1) === (name ?? "") ? "page" : null;
  }
  document.title = "Diamond Mine";
  screen = (SCREENS[name] ?? lobbyScreen)(signal, place);
  fill(byId("screen"), screen.element);
  scrollTo(0, 0);
}

async function learnTokens(socket) {
  const complaint = await tryTokens(socket);
  if (complaint) complain(complaint);
  byId("owner").hidden = !serverToken();
}

function showConnection() {
  byId("offline").hidden = server.online;
  document.body.classList.toggle("offline", !server.online);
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
  h("span.for-projectors", iconButton("Full screen", "projector", switchFullScreen)),
);
shortcuts(undefined, { f: switchFullScreen });
acceptDrops();
addEventListener("hashchange", enter);
server.addEventListener("online", showConnection);
server.addEventListener("offline", showConnection);
enter();
server.keepUp({ prepare: learnTokens, unlock: askForPassword });
