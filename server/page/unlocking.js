// Asks for the server's password, or for a token.

import { ask } from "./parts/dialogs.js";
import { h } from "./parts/dom.js";
import { here } from "./parts/places.js";
import { field } from "./parts/widgets.js";
import { thisTab } from "./wire/memory.js";
import { server } from "./wire/server.js";
import { tryToken } from "./wire/tokens.js";

export const secretInput = (name) =>
  h("input", { name, type: "password", required: true, maxlength: 256, autocomplete: "off" });

export const askForPassword = (refusal) =>
  ask({
    title: "Password",
    text: refusal.message,
    fields: field("Password", secretInput("password")),
    verb: "Connect",
    required: true,
    action: ({ password }) => thisTab.set("password", password),
  });

export const askForToken = () =>
  ask({
    title: "Enter a token",
    text: "The server's token controls every match. A match's own controls that one, and its watch token only shows it.",
    fields: field("Token", secretInput("token")),
    verb: "Use it",
    action: async ({ token }) => {
      await tryToken(server, token.trim(), here().match);
      dispatchEvent(new HashChangeEvent("hashchange"));
    },
  });
