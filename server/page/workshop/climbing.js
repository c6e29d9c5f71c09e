// Enter the ladder: enrols, and then plays heat after heat.

import { signedIn } from "../classroom/account.js";
import { askWithBoardName } from "../classroom/ladder.js";
import { placesOf } from "../ladder/heats.js";
import { enteringCommand } from "../ladder/invitation.js";
import { replayOf } from "../ladder/replays.js";
import { ask } from "../parts/dialogs.js";
import { h } from "../parts/dom.js";
import { field, link } from "../parts/widgets.js";
import { thisBrowser } from "../wire/memory.js";
import { refusalOf } from "../wire/refusal.js";
import { pause, retrying } from "../wire/retrying.js";
import { server } from "../wire/server.js";
import { askAside, QUICK_PULSE_MS } from "../wire/socket.js";
import { serverToken } from "../wire/tokens.js";

const PASSING = ["offline", "stopped", "shutdown", "limit", "no_match"];
const RETRY_MS = 2000;
const WHILE_AWAKE =
  "Your bot plays as it is now, heat after heat, while this tab is open and awake.";

/** The entrant's {name, key}, or nothing if the user thinks better of it. */
export async function askWho() {
  const student = server.hello.classroom && signedIn();
  if (student) return confirmStudent(student);
  const kept = `ladder key v1 ${(await server.ask("standings")).ladder}`;
  const known = thisBrowser.get(kept);
  const input = (name, more) => h("input", { name, autocomplete: "off", ...more });
  let entrant;
  const action = async ({ name, key = name === known?.name ? known.key : undefined }) => {
    key = key?.trim() ?? (await server.ask("enrol", { name, token: serverToken() })).key;
    entrant = { key, name: (await server.ask("entrant", { key })).standing.name };
    thisBrowser.set(kept, entrant);
  };
  await ask({
    title: "Enter the ladder",
    text: WHILE_AWAKE,
    fields: [
      server.hello.classroom &&
        h(
          "p.notice",
          h("span", "If you are in the class, sign in first."),
          link("Class", "book", "#class"),
        ),
      field("Your name", input("name", { value: known?.name, required: true })),
      field("Your key, if you have one from elsewhere", input("key")),
      known &&
        h(
          "details",
          h("summary", "Play from a terminal as well"),
          enteringCommand(known.name, known.key),
        ),
    ],
    verb: "Play heats",
    action,
  });
  return entrant;
}

/** A student's key serves the ladder too, so there is nothing to enrol or to keep. */
async function confirmStudent({ key }) {
  const question = { title: "Enter the ladder", text: WHILE_AWAKE, verb: "Play heats" };
  const name = await askWithBoardName(key, question);
  return name && { name, key };
}

export async function climb(bench, { name, key }, signal) {
  let after = "";
  while (!signal.aborted) {
    const game = bench.newGame();
    try {
      // A heat allows too little time to start Python in.
      await game.runner.load(game.bot);
      bench.tell(`${after}Waiting for a heat…`);
      const call = await awaitCall(key, signal);
      bench.tell(`${after}Playing a heat…`, game);
      await bench.inHeat(game.play(call, signal));
      after = await showHeat(bench, game, call, name, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!PASSING.includes(refusalOf(error).code)) throw error;
      bench.tell(error.message);
      await pause(RETRY_MS);
    }
    if (game.fault?.code === "fault") throw game.fault;
  }
}

/** A wait whose connection drops keeps its place, and misses no call. */
function awaitCall(key, signal) {
  const resume = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return retrying(() => askAside("queue", { key, resume }, signal, QUICK_PULSE_MS), signal);
}

/** Returns where the entrant now stands. */
async function showHeat(bench, game, { match, team, entrant }, name, signal) {
  const { heat } = await retrying(() => askAside("heat", { match }), signal);
  const own = heat.places.find((place) => place.entrant === entrant);
  const places = () =>
    h("section.panel.outcome", { "aria-label": "Places" }, placesOf(heat, own?.name));
  if (heat.recorded) {
    const [{ recording }, explanation] = [
      await retrying(() => replayOf(heat), signal),
      await retrying(() => askAside("explain", { match }), signal),
    ];
    bench.replay(Object.assign(game, { recording, explanation, team }), `Heat ${heat.heat}`, {
      speed: 8,
      below: places,
    });
  } else {
    bench.show(places);
  }
  return `${own?.name ?? name} came ${own?.place} of ${heat.places.length}, and is at ${own?.rating}. `;
}
