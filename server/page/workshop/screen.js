// The workshop: an editor beside the mine. It is made once, so that heats go on behind other screens.

import { account } from "../classroom/account.js";
import { fill, h } from "../parts/dom.js";
import { go } from "../parts/places.js";
import { telling } from "../parts/toasts.js";
import { button, commandLine, sign } from "../parts/widgets.js";
import { thisBrowser } from "../wire/memory.js";
import { list, server } from "../wire/server.js";
import { offline } from "../wire/socket.js";
import { Bench } from "./bench.js";
import { keep, keptBots, zipper } from "./bots.js";
import { PointsPane } from "./checking.js";
import { noteCopy } from "./copies.js";
import { Desk } from "./desk.js";
import { LadderPane } from "./heats.js";
import { HelpPane } from "./help.js";
import { VersionsPane } from "./history.js";
import { LessonsPane } from "./lessons.js";
import { PracticePane } from "./practising.js";
import { freeName } from "./storage.js";
import { TermsForm } from "./terms.js";

const MISSING =
  "The server's owner runs this once, on a machine with Node.js and the internet. Then reload this page.";

// Run plays the lesson or the practice, whichever of those tabs was open last.
const RUNS = "run tab";

let making = null;

async function make() {
  const libraries = await import(new URL(`${server.hello.workshop}libraries.js`, location)).catch(
    () => Promise.reject(offline()),
  );
  const ladder = server.hello.ladder && (await server.ask("standings")).terms;
  const skillsOf = async (game) => (await server.ask("parts", { game, skills: true })).parts;
  const [offer, mine, wumpus, zipOf] = await Promise.all([
    list(),
    skillsOf("mine"),
    skillsOf("wumpus"),
    zipper(libraries),
  ]);
  const bench = new Bench(libraries);
  const form = new TermsForm(offer, ladder);
  const lessons = new LessonsPane(bench, { mine, wumpus });
  const versions = new VersionsPane(bench, form);
  const practice = new PracticePane(bench, form, versions);
  const points = new PointsPane(bench);
  const heats = ladder ? new LadderPane(bench, libraries) : null;
  versions.onRun = (chosen) => practice.run(chosen);

  const runner = () => (thisBrowser.get(RUNS) === practice.name ? practice : lessons);
  const onRun = () => void runner().run();
  bench.furnish(
    [lessons, practice, versions, points, heats, new HelpPane(bench)].filter(Boolean),
    [button("Run", "play", onRun, "primary"), button("Check", "tick", () => void points.check())],
    server.hello.classroom && button("Hand in", "book", () => points.handIn()),
  );
  bench.onTurn = (pane) => [lessons, practice].includes(pane) && thisBrowser.set(RUNS, pane.name);
  bench.desk = new Desk(libraries, zipOf, {
    actions: bench.actions,
    onRun,
    onOpen: () => bench.hearOfBot(),
    onType: () => versions.element.isConnected && versions.showList(),
  });
  await bench.desk.openAny();
  bench.turnTo(runner());

  let isSigningOut = false;
  addEventListener("beforeunload", (event) => {
    if ((heats?.climb.isInHeat && !isSigningOut) || !bench.desk.isKept) event.preventDefault();
  });
  account.addEventListener("signout", () => {
    isSigningOut = true;
    bench.stop();
    heats?.climb.stop();
  });
  return bench;
}

/** Opens a version that was handed in. A bot that has just that code already is opened instead. */
export async function openInWorkshop({ name, ...code }, assignment) {
  const same = keptBots().find(
    (bot) => bot.source === code.source && bot.language === code.language,
  );
  const bot = same ?? { name: freeName(name), ...code };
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
