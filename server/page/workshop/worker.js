// Runs a bot's code. It is given replies and gives requests, and so holds no token and no key.

import { playerOf, Team } from "./library.js";

// Python is interrupted after so long without an action, which names its line.
const STUCK_MS = 5000;
// Of what is printed between two ticks.
const MOST_PRINTED = 4000;

let [python, team, faultOf, room, deadline] = [null, null, null, 0, Infinity];

function print(text) {
  if (room > 0) postMessage({ printed: text.length < room ? text : `${text.slice(0, room)}…` });
  room -= text.length + 1;
}

const shown = (value) =>
  value?.constructor === Object || Array.isArray(value) ? JSON.stringify(value) : String(value);
for (const level of ["log", "info", "warn", "error", "debug"]) {
  console[level] = (...values) => print(values.map(shown).join(" "));
}

async function startPython(files) {
  const library = fetch("library.zip").then((reply) => reply.arrayBuffer());
  const { loadPyodide } = await import(`${files}pyodide.mjs`);
  // As mine-arena does, so that a set has the same order each time.
  const env = { PYTHONHASHSEED: "0" };
  const pyodide = await loadPyodide({
    indexURL: files,
    env,
    stdout: print,
    stderr: print,
    stdin: () => null,
  });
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
  return { client: pyodide.pyimport("diamondmine.client"), blocking };
}

async function loadPython({ source, entry }) {
  const { client, blocking } = await python;
  faultOf = (error) => {
    deadline = Infinity;
    return error.name === "PythonError"
      ? JSON.parse(client._fault())
      : { text: String(error), isFatal: true };
  };
  deadline = performance.now() + STUCK_MS;
  const mind = client._load(source, entry);
  if (entry !== "dig") {
    const strategy = client._Team(mind);
    return { step: (replies) => JSON.parse(strategy.step(JSON.stringify(replies))) };
  }
  return new Team((briefing, exchange) => {
    const inJson = async (text, line) => JSON.stringify(await exchange(JSON.parse(text), line));
    return client._play_miner.callPromising(mind, JSON.stringify(briefing), blocking(inJson));
  });
}

async function loadJavaScript({ source }) {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const lineOf = (error) => Number(String(error?.stack).split(`${url}:`)[1]?.match(/^\d+/));
  faultOf = (error) => {
    let line = error?.line ?? lineOf(error);
    // A syntax error has no stack, but the browser knows its line when it reports it.
    const note = (event) => {
      line ||= event.filename === url && event.lineno;
      event.preventDefault();
    };
    addEventListener("error", note, { once: true });
    reportError(error);
    return { line, text: String(error) };
  };
  return new Team(playerOf(await import(url), lineOf));
}

const ORDERS = {
  async warm({ language, files }) {
    faultOf = (error) => ({ text: `Python could not be started. ${error}`, isFatal: true });
    if (language === "python") python ??= startPython(files);
    await python;
  },
  async load(bot) {
    team = await (bot.language === "python" ? loadPython : loadJavaScript)(bot);
  },
  step(replies) {
    deadline = performance.now() + STUCK_MS;
    return team.step(replies);
  },
};

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  postMessage({ fault: faultOf(event.reason) });
});
addEventListener("message", async ({ data: [order, given] }) => {
  room = MOST_PRINTED;
  try {
    postMessage({ done: await ORDERS[order](given) });
  } catch (error) {
    postMessage({ fault: faultOf(error) });
  }
  deadline = Infinity;
});
