// The screen for `#match=M`: a mine or a hunt, or the reason why it cannot be seen.

import { HuntScreen } from "./hunt/screen.js";
import { MineScreen } from "./mine/screen.js";
import { fill, h } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { complain } from "./parts/toasts.js";
import { button, link, sign } from "./parts/widgets.js";
import { askForToken } from "./unlocking.js";
import { Refusal } from "./wire/refusal.js";
import { Watch } from "./wire/watch.js";

const SCREENS = { mine: MineScreen, wumpus: HuntScreen };

export function matchScreen(signal, { match }) {
  const element = h(".match");
  let [screen, game, ending] = [null, null, null];
  // Why the match cannot be seen, while a sign says so.
  let shut = null;
  const leaveScreen = () => {
    ending?.abort();
    game = null;
  };
  signal.addEventListener("abort", leaveScreen);

  const show = (view) => {
    if (view.game !== game) {
      leaveScreen();
      [game, ending, shut] = [view.game, new AbortController(), null];
      screen = new SCREENS[game](ending.signal, watch);
      fill(element, screen.element);
      document.title = `${view.title} · ${match}`;
    }
    screen.show(view);
  };

  const refuse = ({ code, message }) => {
    const again = button("Try again", "mending", () => watch.refresh());
    const lobby = link("To the lobby", null, "#");
    if (code === "closed") {
      // The last view stays up: it may be a result that a class is reading.
      screen.show(watch.view);
      game = null;
      const text = h("span", `No longer live. ${message}`);
      element.prepend(h("p.notice", { role: "alert" }, icon("warning"), text, again, lobby));
      return;
    }
    leaveScreen();
    screen = null;
    if (code === shut) return;
    shut = code;
    if (code === "forbidden") {
      const unlock = button("Enter a token", "key", askForToken, "primary");
      fill(
        element,
        sign("key", "This match is sealed", "Watching it takes a token.", unlock, again, lobby),
      );
    } else {
      fill(
        element,
        sign(
          "warning",
          "No such match",
          `There is no match “${match}” here now. Its owner may have closed it, or everyone left it, or the server was started again.`,
          again,
          lobby,
        ),
      );
    }
  };

  const watch = new Watch(match, signal, { show, refuse, complain });
  const takeFile = (file) => {
    if (screen?.takeFile) return screen.takeFile(file);
    throw new Refusal("bad_file", "Drop a maze on a mine of your own, or on the editor.");
  };
  return { element, takeFile };
}
