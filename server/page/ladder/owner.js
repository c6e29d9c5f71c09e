// What the server's owner can do to the ladder.

import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { saveSheet } from "../parts/files.js";
import { go } from "../parts/places.js";
import { button, field } from "../parts/widgets.js";
import { server } from "../wire/server.js";
import { serverToken } from "../wire/tokens.js";
import { enteringCommand } from "./invitation.js";

const order = (op, fields) => server.ask(op, { token: serverToken(), ...fields });

const nameField = (value) =>
  field("Name", h("input", { name: "name", value, required: true, autocomplete: "off" }));

export function ladderActions(feed) {
  const enrol = () =>
    askForKey(feed, { title: "Enrol an entrant", fields: nameField(), verb: "Enrol" }, ({ name }) =>
      order("enrol", { name }),
    );
  const exportBoard = async () => saveSheet("ladder.csv", (await order("export")).csv);
  return [button("Enrol", "plus", enrol), button("Export CSV", "save", exportBoard)];
}

export function entrantActions(feed, name) {
  const rename = () =>
    ask({
      title: `Rename ${name}`,
      fields: nameField(name),
      verb: "Rename",
      action: async (values) => {
        await order("rename", { name, to: values.name });
        go({ ladder: "", entrant: values.name.trim() });
      },
    });
  const question = { title: `A new key for ${name}`, text: "The old key stops working." };
  const rekey = () =>
    askForKey(feed, { ...question, verb: "Make a key" }, () => order("rekey", { name }));
  const remove = () =>
    ask({
      title: `Remove ${name}?`,
      text: "Its rating and its key are lost for good. Its rivals keep their ratings.",
      verb: "Remove",
      danger: true,
      action: async () => {
        await order("unenrol", { name });
        go({ ladder: "" });
      },
    });
  return [
    button("Rename", "pencil", rename),
    button("New key", "key", rekey),
    button("Remove", "cross", remove),
  ];
}

/** Asks the question, and then shows the key that `request` got. */
async function askForKey(feed, question, request) {
  let given;
  const action = async (values) => {
    given = await request(values);
  };
  await ask({ ...question, action });
  if (!given) return;
  feed.refresh();
  await ask({
    title: `The key of ${given.name}`,
    text: "It is shown only now. Send its owner this command, which keeps the key on their machine.",
    fields: enteringCommand(given.name, given.key),
    verb: "Done",
    required: true,
    action: () => {},
  });
}
