// The workshop: an editor beside the mine. It is made once, so that heats go on behind other screens.

import { account } from "../classroom/account.js";
import { fill, h } from "../parts/dom.js";
import { go } from "../parts/places.js";
import { telling } from "../parts/toasts.js";
import { commandLine, sign } from "../parts/widgets.js";
import { thisBrowser } from "../wire/memory.js";
import { list, server } from "../wire/server.js";
import { offline } from "../wire/socket.js";
import { Bench } from "./bench.js";
import { freeName, keep, keptBots, zipper } from "./bots.js";
import { noteCopy } from "./copies.js";
import { Desk } from "./desk.js";
import { termsForm } from "./practice.js";

const MISSING =
  "The server's owner runs this once, on a machine with Node.js and the internet. Then reload this page.";

let making = null;

async function make() {
  const libraries = await import(new URL(`${server.hello.workshop}libraries.js`, location)).catch(
    () => Promise.reject(offline()),
  );
  const ladder = server.hello.ladder && (await server.ask("standings")).terms;
  const bench = new Bench(termsForm(await list(), ladder));
  const [onRun, onOpen] = [() => bench.run(), () => bench.warm()];
  bench.desk = new Desk(libraries, await zipper(libraries), { onRun, onOpen });
  await bench.desk.openAny();
  addEventListener(
    "beforeunload",
    (event) => (bench.isInHeat || !bench.desk.isKept) && event.preventDefault(),
  );
  account.addEventListener("signout", () => bench.abandon());
  return bench;
}

/** Opens a version that was handed in. A bot that has just that code already is opened instead. */
export async function openInWorkshop({ name, language, source }, assignment) {
  const same = keptBots().find((bot) => bot.source === source && bot.language === language);
  const bot = same ?? { name: freeName(name), language, source };
  noteCopy(bot);
  keep(bot);
  thisBrowser.set("open bot", bot.name);
  (await making)?.desk.open(bot);
  await go({ workshop: "", assignment });
}

export function workshopScreen(signal) {
  document.title = "Workshop · Diamond Mine";
  const element = h(".workshop");
  const enter = telling(async () => {
    if (!making && !server.hello.workshop) {
      return fill(
        element,
        sign(
          "hammer",
          "The workshop is not installed",
          MISSING,
          commandLine("mine-server --get-workshop"),
        ),
      );
    }
    making ??= make().catch((error) => {
      making = null;
      throw error;
    });
    const bench = await making;
    if (signal.aborted || element.contains(bench.element)) return;
    fill(element, bench.desk.element, bench.element);
    bench.visit(signal);
  });
  server.whenOnline(signal, enter);
  if (making && !server.online) enter();
  return { element, takeFile: async (file) => (await making)?.desk.takeFile(file) };
}
