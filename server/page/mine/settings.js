// What an owner needs less often: the other settings, the projector's link, and the ways to end it.

import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { addressOf, go } from "../parts/places.js";
import { button, field, numberInput, options, seedInput, tickBox } from "../parts/widgets.js";
import { askAbout, server } from "../wire/server.js";
import { serverToken, watchTokenFor } from "../wire/tokens.js";

export function showSettings({ match, view: { settings } }) {
  const projector = new URL(addressOf({ match, token: watchTokenFor(match) }), location.href);
  const selectAll = ({ target }) => target.select();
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
        field("Seed", seedInput()),
      ),
      field(
        "Seats: start when this many bots are ready",
        numberInput({ name: "seats", min: 0, value: settings.seats }),
      ),
      tickBox("Repeat, round after round", "repeat", settings.repeat),
      tickBox("Sealed: watching takes a token", "sealed", settings.sealed),
      field(
        "Link for a projector",
        h("input", { readonly: true, value: projector, onfocus: selectAll }),
      ),
      h(".endings", endings),
    ],
    verb: "Apply",
    action: (values) => {
      const changed = Object.entries(values).filter(([name, value]) => value !== settings[name]);
      return askAbout(match, "configure", Object.fromEntries(changed));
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
