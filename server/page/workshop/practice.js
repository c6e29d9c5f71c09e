// Run and Check: games that the server opens for this bot alone.

import { h } from "../parts/dom.js";
import { fileOf } from "../parts/files.js";
import { icon } from "../parts/icons.js";
import {
  button,
  field,
  mazeOptions,
  numberInput,
  options,
  panel,
  seedInput,
  valuesOf,
} from "../parts/widgets.js";
import { readRecording } from "../replay/recording.js";
import { thisBrowser } from "../wire/memory.js";
import { refusalIn, refusalOf } from "../wire/refusal.js";
import { pause, retrying } from "../wire/retrying.js";
import { server } from "../wire/server.js";
import { Socket } from "../wire/socket.js";
import { serverToken } from "../wire/tokens.js";

const LIKE_LADDER = "like the ladder";
const [ALONE, SPEEDS] = ["none", ["1×", "2×", "4×", "8×", "16×"]];
// How often a Run asks again while it waits: near the head of the queue, and further back.
const NEAR_PLACES = 20;
const NEAR_MS = 1000;
const FAR_MS = 3000;

/** The form for Run. Its `values()` has the fields of `practice`, and the replay's `speed`. */
export function termsForm(offer, ladder) {
  const kept = {
    maze: "first-shift",
    miners: 1,
    rival: ALONE,
    seed: 1,
    speed: "2×",
    ...thisBrowser.get("practice"),
  };
  const choice = (name, items) => h("select", { name }, items);
  const mazes = [options(ladder ? [LIKE_LADDER] : [], kept.maze), mazeOptions(offer, kept.maze)];
  const form = h(
    "form.terms",
    { onsubmit: (event) => event.preventDefault() },
    field("Maze", choice("maze", mazes)),
    field("Miners", numberInput({ name: "miners", min: 1, max: 16, value: kept.miners })),
    field("Rival", choice("rival", options([ALONE, ...offer.strategies], kept.rival))),
    field("Seed", seedInput(kept.seed)),
    field("Speed", choice("speed", options(SPEEDS, kept.speed))),
  );
  const settle = () => {
    form.elements.miners.disabled = form.elements.maze.value === LIKE_LADDER;
  };
  form.addEventListener("change", settle);
  settle();
  const values = () => {
    const { rival, speed, ...terms } = valuesOf(form);
    thisBrowser.set("practice", { ...terms, rival, speed, seed: terms.seed ?? null });
    if (terms.maze === LIKE_LADDER) {
      const { kinds, diamond_share: share, ...rest } = ladder;
      if (share) rest.diamonds = `${Number((100 * share).toFixed(4))}%`;
      terms.seed ??= Math.floor(Math.random() * 1e6);
      Object.assign(terms, rest, { maze: kinds[terms.seed % kinds.length] });
    }
    return { ...terms, rivals: rival === ALONE ? [] : [rival], speed: Number.parseInt(speed, 10) };
  };
  return { element: form, values };
}

/** The connection whose share a practice counts towards. It is made anew after a drop. */
class Opener {
  #socket = null;
  #signal;

  constructor(signal) {
    this.#signal = signal;
  }

  /** On a full server it waits its turn. `onWait` gets a sentence about that, and at last "". */
  async open(terms, onWait) {
    const request = { op: "practice", ...terms, token: serverToken() };
    for (;;) {
      const reply = await this.#retrying((socket) => socket.exchange(request));
      onWait(reply.place ? reply.message : "");
      if (reply.ok) return reply;
      if (!reply.place) throw refusalIn(reply);
      await pause(reply.place <= NEAR_PLACES ? NEAR_MS : FAR_MS, this.#signal);
    }
  }

  ask(op, fields) {
    return this.#retrying((socket) => socket.ask(op, fields));
  }

  /** A match that cannot be closed now goes by itself within a minute. */
  async close(about) {
    if (about) await this.#socket.ask("close", about).catch(refusalOf);
    this.#socket?.close();
  }

  #retrying(work) {
    return retrying(async () => {
      if (!this.#socket || this.#socket.isClosed) {
        this.#socket = new Socket();
        await this.#socket.greet();
      }
      return work(this.#socket);
    }, this.#signal);
  }
}

/** Plays it, and gives it its `result`, `recording` and `explanation`. `onOpen(call)` may watch. */
export async function practise(game, terms, signal, { onWait, onOpen }) {
  await game.runner.load(game.bot);
  const opener = new Opener(signal);
  let about;
  try {
    const call = await opener.open(terms, onWait);
    about = { match: call.match, token: call.token };
    onOpen?.(call);
    await game.play(call, signal);
    const { result } = await opener.ask("result", { match: call.match });
    const file = fileOf((await opener.ask("recording", about)).recording, "practice.mine");
    const explanation = await opener.ask("explain", about);
    return Object.assign(game, {
      result,
      explanation,
      team: call.team,
      recording: await readRecording(file),
    });
  } finally {
    await opener.close(about);
  }
}

/** Plays each part, and adds a row for it to the card that it gives to `show`. */
export async function check(bench, signal) {
  const { assignment, hidden_points, parts } = await server.ask("parts");
  const [rows, total] = [h("ol", { "aria-label": "Parts" }), h("p.lead", { role: "status" })];
  const card = panel("report", assignment ?? "Skills", total, rows);
  bench.show(() => card);
  const onWait = (news) => bench.tell(news || "Playing…");
  let mark = 0;
  for (const [done, part] of parts.entries()) {
    total.textContent = `Playing ${part.name}…`;
    const games = [];
    for (const seed of part.seeds) {
      games.push(await practise(bench.newGame(), { part: part.name, seed }, signal, { onWait }));
      // What a hang or a stop cuts off is chance, so there is no mark to give.
      const { fault } = games.at(-1);
      if (!fault || fault.isCrash) continue;
      total.textContent = `No mark: it did not finish ${part.name}, after ${done} of ${parts.length}.`;
      throw fault;
    }
    const figures = games.map(({ result: { mined, carried_out, out } }) => ({
      mined,
      carried_out,
      out,
    }));
    const { points, shares, reason } = await server.ask("points", {
      part: part.name,
      games: figures,
    });
    const worst = games[shares.indexOf(Math.min(...shares))];
    const back = () => button("Back", "tick", () => bench.show(() => card));
    const see = button("See it", "replay", () => bench.replay(worst, part.name, { extras: back }));
    mark += points;
    rows.append(partRow(part, points, reason, worst, see));
  }
  const rounded = (points) => Math.round(100 * points) / 100;
  const sum = `${rounded(mark)} out of ${rounded(parts.reduce((all, part) => all + part.out_of, 0))}`;
  const hidden = hidden_points ? ` At marking, hidden parts can add ${hidden_points}.` : "";
  total.textContent = assignment ? `Mark: ${sum}.${hidden}` : `Passed ${sum}.`;
}

function partRow({ name, out_of, task, advice }, points, reason, { fault, result }, see) {
  const cause = fault
    ? `Line ${fault.line}: ${fault.message}`
    : result.miners.find(({ why }) => why)?.why;
  const notes =
    points === out_of ? [] : [`${reason} ${cause ?? ""}`, advice && `Advice: ${advice}`];
  return h(
    points === out_of ? "li.full" : "li",
    h("b.points", icon(points === out_of ? "tick" : "cross"), `${points} of ${out_of}`),
    h(
      "div",
      h("b", name),
      " · ",
      reason.startsWith(task) && notes.length ? "" : task,
      notes.map((note) => h("p.small", note)),
    ),
    see,
  );
}
