// What an owner needs less often: the other settings, the projector's link, and the ways to end it.

import { ask, confirmed } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { go } from "../parts/places.js";
import { button, field, numberInput, options, seedInput, tickBox } from "../parts/widgets.js";
import { heldOf } from "../wire/memory.js";
import { isPrivate, linkTo } from "../wire/reach.js";
import { Refusal } from "../wire/refusal.js";
import { askAbout, server } from "../wire/server.js";
import { serverToken } from "../wire/tokens.js";
import { elapsedIn } from "./haul.js";

export const FAIR_PLAY = "Fair play: teams neither block nor see each other";
export const DRAW_ROUTES = "The built-in miners draw their routes";

const copyable = (label, value) =>
  field(label, h("input", { readonly: true, value, onfocus: ({ target }) => target.select() }));

export async function showSettings(watch) {
  // The seed comes in no patch.
  await watch.refresh();
  const { match, view, secrets } = watch;
  const settings = { ...view.settings, seed: secrets.seed ?? "random" };
  const { token, watchToken } = heldOf(match);
  const count = (label, name) => field(label, numberInput({ name, min: 0, value: settings[name] }));
  const instead = (next) => (event) => {
    event.target.closest("dialog").close();
    return next();
  };
  const endings = [
    button(
      "Close the match",
      "cross",
      instead(() => askToClose(match)),
    ),
    serverToken() && button("Shut the server down", "warning", instead(askToShutDown)),
  ];
  return ask({
    title: "More settings",
    fields: [
      h(
        ".pair",
        field(
          "Clock",
          h("select", { name: "clock" }, options(["real", "lockstep"], settings.clock)),
        ),
        field("Seed", seedInput(secrets.seed)),
      ),
      h(
        ".pair",
        count("Start when this many bots are ready", "seats"),
        count("Most in a team; 0 is any", "team_size"),
      ),
      h(
        ".ticks",
        !settings.final && tickBox(FAIR_PLAY, "fair_play", settings.fair_play),
        tickBox(
          `${DRAW_ROUTES}${isUnderWay(view) ? ", from the next round" : ""}`,
          "draw_routes",
          settings.draw_routes,
        ),
        tickBox("Repeat, round after round", "repeat", settings.repeat),
        !settings.final && [
          tickBox("Sealed: watching takes a token", "sealed", settings.sealed),
          h("p.small", "Unless it repeats, a sealed match opens to everyone when a round ends."),
        ],
      ),
      copyable("Link for a projector", linkTo({ match, token: watchToken })),
      token &&
        h(
          ".pair",
          copyable("This match's token", token),
          copyable("Link that controls it", linkTo({ match, token })),
        ),
      isPrivate() &&
        h("p.small", "This server listens on its own machine only, so links work only there."),
      h(".endings", endings),
    ],
    verb: "Apply",
    action: async ({ seed = "random", ...others }) => {
      const values = Object.entries({ seed, ...others });
      const changed = values.filter(([name, value]) => value !== settings[name]);
      const stops = changed.some(([name]) => name === "fair_play");
      if (stops && !(await isWanted(watch.view, "fair_play"))) {
        throw new Refusal("bad_state", "Nothing was changed.");
      }
      if (changed.length) await askAbout(match, "configure", Object.fromEntries(changed));
    },
  });
}

const askToClose = (match) =>
  ask({
    title: "Close this match?",
    text: "It ends for everyone who plays or watches.",
    verb: "Close it",
    danger: true,
    action: async () => {
      await askAbout(match, "close");
      go({});
    },
  });

const askToShutDown = () =>
  ask({
    title: "Shut the server down?",
    text: "Every match ends. It can be started again only on its own machine.",
    verb: "Shut it down",
    danger: true,
    action: () => server.ask("shutdown", { token: serverToken() }),
  });

export const isUnderWay = ({ state }) => state === "running" || state === "paused";

/**
 * Asks first about a change that would cost a game, or bots their seats. One made by a single key
 * may be a `slip`, so it also asks before a result or a loaded maze is lost.
 */
export function isWanted(view, name, value, slip) {
  const ends =
    name === "minutes" ? value > 0 && value * 60_000 <= elapsedIn(view) : !name.endsWith("_ms");
  if (isUnderWay(view) && ends) {
    return confirmed({
      title: "End this game?",
      text:
        name === "minutes"
          ? "It has already run for longer than that."
          : "This change stops the game that is under way.",
      verb: "End it",
    });
  }
  const { miners, settings, result } = view;
  const unseats = name === "maze" && !settings.final && miners.length > settings.miners;
  const losses = [
    slip && result && ["maze", "miners", "strategy"].includes(name) && "The result goes.",
    slip?.isOwnMaze && name === "maze" && "The maze that you loaded goes.",
    unseats && "The bots that have joined lose their seats, and must join again.",
  ].filter(Boolean);
  if (!losses.length) return true;
  return confirmed({ title: `Change the ${name}?`, text: losses.join(" "), verb: "Change it" });
}
