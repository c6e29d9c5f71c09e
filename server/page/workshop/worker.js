// Runs a bot's code. It is given replies and gives requests, and so holds no token and no key.

import { shown } from "./inspecting.js";
import { Team, teamOf } from "./library.js";

// A bot is interrupted after so long without an action, which names its line.
const STUCK_MS = 5000;
// Of what is printed between two ticks.
const MOST_PRINTED = 4000;
// A loop in JavaScript looks at the clock once in so many rounds.
const ROUNDS_UNTIMED = 64;

let python = null;
let team = null;
let faultOf = null;
let room = 0;
let unfinishedLine = "";
let deadline = Infinity;
let rounds = 0;
let stuckAt = 0;

function write(text) {
  if (room > 0) unfinishedLine += text.length < room ? text : `${text.slice(0, room)}…`;
  room -= text.length;
  if (unfinishedLine.endsWith("\n")) flush();
}

function flush() {
  if (unfinishedLine) postMessage({ printed: unfinishedLine.replace(/\n$/, "") });
  unfinishedLine = "";
}

/** Every loop of a bot in JavaScript calls it. See guarding.js. */
globalThis.$guard = (line) => {
  rounds += 1;
  if (rounds % ROUNDS_UNTIMED === 0 && performance.now() > deadline) stuckAt ||= line;
  if (stuckAt) throw new Error("It is stuck.");
};

for (const level of ["log", "info", "warn", "error", "debug"]) {
  console[level] = (...values) => write(`${values.map(shown).join(" ")}\n`);
}

async function startPython(files) {
  const library = fetch("library.zip").then((reply) => reply.arrayBuffer());
  const { loadPyodide } = await import(`${files}pyodide.mjs`);
  // As mine-arena does, so that a set has the same order each time.
  const env = { PYTHONHASHSEED: "0" };
  const pyodide = await loadPyodide({ indexURL: files, env, stdin: () => null });
  pyodide.unpackArchive(await library, "zip");
  pyodide.setInterruptBuffer({
    get 0() {
      if (performance.now() < deadline) return 0;
      // Once is enough for a while, or the telling of the error would be interrupted too.
      deadline = performance.now() + STUCK_MS;
      return 2;
    },
    set 0(_) {},
  });
  const blocking = pyodide.runPython(
    "from pyodide.ffi import run_sync\nlambda exchange: lambda *given: run_sync(exchange(*given))",
  );
  const client = pyodide.pyimport("diamondmine.client");
  client._print_to(write);
  return { client, blocking };
}

async function loadPython({ source, game, entry }) {
  const { client, blocking } = await python;
  faultOf = (error) => {
    deadline = Infinity;
    return error.name === "PythonError"
      ? JSON.parse(client._fault())
      : { text: String(error), isFatal: true };
  };
  deadline = performance.now() + STUCK_MS;
  const mind = client._load(source, entry);
  if (game === "mine" && entry !== "dig") {
    const strategy = client._Team(mind);
    return { step: (replies) => JSON.parse(strategy.step(JSON.stringify(replies))) };
  }
  const play = game === "mine" ? client._play_miner : client._play_hunter;
  return new Team((briefing, exchange) => {
    const inJson = async (text, line) => JSON.stringify(await exchange(JSON.parse(text), line));
    return play.callPromising(mind, JSON.stringify(briefing), blocking(inJson));
  });
}

async function loadJavaScript({ source, game }) {
  // A module with no address of its own cannot import one by a relative name.
  const library = JSON.stringify(new URL("library.js", import.meta.url));
  const text = source.replace(/(\bfrom\s*)["']\.\/library\.js["']/g, (_, from) => from + library);
  const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  const lineOf = (error) => Number(String(error?.stack).split(`${url}:`)[1]?.match(/^\d+/));
  faultOf = (error) => {
    if (stuckAt) return { line: stuckAt, isStuck: true };
    let line = error?.line ?? lineOf(error);
    if (error?.method) line = text.split(String(error.method))[0].split("\n").length;
    // A syntax error has no stack, but the browser knows its line when it reports it.
    const note = (event) => {
      line ||= event.filename === url && event.lineno;
      event.preventDefault();
    };
    addEventListener("error", note, { once: true });
    reportError(error);
    return { line, text: String(error) };
  };
  deadline = performance.now() + STUCK_MS;
  return teamOf(await import(url), game, lineOf);
}

const ORDERS = {
  async warm({ language, files }) {
    faultOf = (error) => ({ text: `Python could not be started. ${error}`, isFatal: true });
    if (language === "python") python ??= startPython(files);
    await python;
  },
  async load(bot) {
    stuckAt = 0;
    team = await (bot.language === "python" ? loadPython : loadJavaScript)(bot);
  },
  step(replies) {
    deadline = performance.now() + STUCK_MS;
    return team.step(replies);
  },
};

function answer(message) {
  flush();
  postMessage(message);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  answer({ fault: faultOf(event.reason) });
});
addEventListener("message", async ({ data: [order, given] }) => {
  room = MOST_PRINTED;
  try {
    answer({ done: await ORDERS[order](given) });
  } catch (error) {
    answer({ fault: faultOf(error) });
  }
  deadline = Infinity;
});
