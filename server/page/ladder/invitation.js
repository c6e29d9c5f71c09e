// How a newcomer gets from this page to a first heat.

import { h, refilling } from "../parts/dom.js";
import { commandLine, field, panel } from "../parts/widgets.js";
import { flagsOf, quoted } from "../parts/words.js";
import { thisTab } from "../wire/memory.js";
import { gameAddress, linkTo, pageAddress } from "../wire/reach.js";
import { server } from "../wire/server.js";

export function enteringCommand(name, key) {
  const password = server.hello.password && thisTab.get("password");
  const flags = flagsOf({ name, key, password, bot: "mybot" });
  return commandLine(["mine-arena ladder", quoted(gameAddress()), ...flags].join(" "));
}

export function invitation() {
  const last = h(".slot");
  const showLast = refilling(last);
  const blank = () => h("input", { autocomplete: "off", oninput: () => show() });
  const [name, key, { locked }] = [blank(), blank(), server.hello];
  // There is no command until it would work: a name is enrolled for good.
  const show = () => {
    const typed = [name, key].map((input) => input.value.trim());
    showLast(typed, () => typed[0] && (typed[1] || !locked) && enteringCommand(...typed));
  };
  const wheel = `${pageAddress()}diamond_mine-${server.hello.server}-py3-none-any.whl`;
  const steps = [
    [
      "Install the arena. It needs Python 3.11 or later. If pip refuses, use pipx install.",
      commandLine(`python -m pip install ${quoted(wheel)}`),
    ],
    [
      "Make a bot that works already, in python, javascript, java or c.",
      commandLine("mine-arena new python mybot"),
    ],
    [
      locked
        ? "Ask the server's owner for your name and key. Then run the command that appears."
        : "Choose your name on the board. Then run the command that appears.",
      h(".blanks", field("Your name", name), locked && field("Your key", key)),
      last,
    ],
  ];
  const workshop =
    server.hello.workshop &&
    h(
      "p",
      "With nothing to install: ",
      h("a", { href: "#workshop" }, "the workshop"),
      ". In a terminal:",
    );
  const list = h(
    "ol",
    steps.map((step) => h("li", step)),
  );
  return h("details.panel.hint.newcomer", h("summary", "Enter your bot"), workshop, list);
}

export const projectedInvitation = () =>
  panel("hint", "Enter your bot", h("code", linkTo({ ladder: "" })));
