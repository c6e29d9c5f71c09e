// @ts-check
// Replays a bot's game or one of its hunts, and keeps the desk at the same step.

import { caveCard, endCard } from "../hunt/cards.js";
import { CaveMap } from "../hunt/map.js";
import { fill, h, refilling, setText } from "../parts/dom.js";
import { Transport } from "../parts/transport.js";
import { Showing } from "../replay/showing.js";
import { Hunts } from "./hunts.js";

/** @import { Desk } from "./desk.js" */
/** @import { Game } from "./game.js" */
/** @import { Sample } from "./hunts.js" */
/** @import { Pane } from "./pane.js" */

/** @typedef {(place: any) => void} GoTo */
/** @typedef {(of: Sample | Game, tick: number, player: number, isPlaying: boolean) => void} OnStep */
/** @typedef {{element: Element, goTo: GoTo, bookmark: () => object}} Replay */

// Until the user chooses a speed, it is the slowest at which a replay is over in so long.
const WATCHED_MS = 20_000;
const SPEEDS = [0.5, 1, 2, 4];

/** @type {number | undefined} */
let chosenSpeed;

/**
 * Shows a card about what was played, and its replay if it has one.
 * @param {Pane} pane
 * @param {Desk} desk
 * @param {Game | Hunts} play
 * @param {(goTo: GoTo) => Element} cardOf
 */
export function showReplay(pane, desk, play, cardOf) {
  desk.clear();
  desk.showFault(play);
  if (!(play instanceof Hunts ? play.samples.size : play.recording)) {
    return pane.show(() => cardOf(() => {}));
  }
  let bookmark = {};
  pane.show((signal) => {
    // In one column the editor is out of sight, so the line is repeated here.
    const code = h("code.current-line", { "aria-label": "The line that acted" });
    const lines = play.bot.source.split("\n");
    /** @type {OnStep} */
    const onStep = (...step) => {
      const line = desk.showStep(...step);
      setText(code, line ? `${line}  ${lines[line - 1]?.trim()}` : "");
    };
    const replay =
      play instanceof Hunts
        ? huntReplay(signal, play, bookmark, onStep)
        : mineReplay(signal, play, bookmark, onStep);
    signal.addEventListener("abort", () => {
      bookmark = replay.bookmark();
    });
    return [cardOf(replay.goTo), replay.element, code];
  });
  if (!play.fault) pane.reveal();
}

/**
 * A game that was cut off is shown at that moment.
 * @param {AbortSignal} signal
 * @param {Game} game
 * @param {object} bookmark
 * @param {OnStep} onStep
 * @returns {Replay}
 */
function mineReplay(signal, game, bookmark, onStep) {
  const { fault, players, lines, result } = game;
  const { header } = game.recording;
  /** @type {any[]} */
  const records = game.recording.records;
  const ticks = records.filter(({ input }) => input === "tick");
  const stepMs = header.view.step_delay_ms;
  const lastOrder = lines.findLastIndex((made) => Object.keys(made).length > 0);
  const lastTick = Math.min(lastOrder, ticks.length - 1);
  // A bot that ends inside the maze is taken out at once, but its author wants to see where it was.
  const isCut = fault || game.quitter;
  const shown = isCut ? records.slice(0, records.indexOf(ticks.at(-1)) + 1) : records;
  const fields = h("p.miner-fields", { "aria-label": "What the miner knows" });
  const showFields = refilling(fields);
  const showing = new Showing(signal, game.bot.name, { header, records: shown }, [], {
    speed: chosenSpeed ?? SPEEDS.find((one) => result.elapsed_ms / one <= WATCHED_MS) ?? 8,
    chosen: players[0],
    ...bookmark,
    /** @type {(ms: number, chosen: number | null, isPlaying: boolean) => void} */
    onStep: (ms, chosen, isPlaying) => {
      const tick = Math.ceil(ms / stepMs) - 1;
      const player = chosen ?? players[0];
      onStep(game, tick >= lastTick ? Infinity : tick, player, isPlaying);
      const step = ticks[tick]?.steps.find((/** @type {any} */ one) => one.player === player);
      showFields([tick, player], () => step && fieldsOf(step.reply));
    },
  });
  showing.element.append(fields);
  showing.element.classList.toggle("alone", header.view.miners.length === 1);
  showing.element.addEventListener("change", (/** @type {any} */ { target }) => {
    if (target.ariaLabel === "Speed") chosenSpeed = Number(target.value);
  });
  if (fault && !("position" in bookmark)) showing.stopAt(lines.length * stepMs, players[0]);
  return {
    element: showing.element,
    goTo: ({ ms, player }) => showing.stopAt(ms, player),
    bookmark: () => showing.bookmark,
  };
}

/**
 * What a Miner's fields hold after a step. Those that hold nothing are left out.
 * @param {Record<string, any>} percept
 */
function fieldsOf({ x, y, facing, ahead, hammer, chisel, diamonds, error }) {
  const fields = { position: `${x}, ${y}`, facing, ahead, hammer, chisel, diamonds, error };
  return Object.entries(fields)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => h("span", h("small", name), ` ${value}`));
}

/**
 * Begins with the hunt that was cut off, or else with one that was won, if there is one.
 * @param {AbortSignal} signal
 * @param {Hunts} hunts
 * @param {{sample?: Sample}} bookmark
 * @param {OnStep} onStep
 * @returns {Replay}
 */
function huntReplay(signal, hunts, bookmark, onStep) {
  const element = h(".stage.hunt");
  const samples = [...hunts.samples.values()];
  let leaving = new AbortController();
  /** @type {() => object} */
  let whereItIs;
  /** @type {(sample: Sample, from: object) => void} */
  const show = (sample, from) => {
    leaving.abort();
    leaving = new AbortController();
    const transport = stageHunt(element, AbortSignal.any([signal, leaving.signal]), sample, onStep);
    transport.resume(from);
    whereItIs = () => ({ ...transport.bookmark, sample });
  };
  /** @param {Sample} sample */
  const goTo = (sample) => show(sample, { position: sample.views.length - 1, playing: false });
  const cutOff = samples.find(({ fault }) => fault);
  if (cutOff && !bookmark.sample) goTo(cutOff);
  else show(bookmark.sample ?? hunts.samples.get("won") ?? samples[0], bookmark);
  return { element, goTo, bookmark: () => whereItIs() };
}

/**
 * Fills the stage with one hunt, and returns the buttons that wind it.
 * @param {Element} stage
 * @param {AbortSignal} signal
 * @param {Sample} sample
 * @param {OnStep} onStep
 */
function stageHunt(stage, signal, sample, onStep) {
  const map = new CaveMap(signal);
  const card = h(".side");
  const length = sample.views.length - 1;
  let shown = -1;
  /** @param {number} position */
  const windTo = (position) => {
    const actions = Math.max(0, Math.min(Math.round(position), length));
    if (actions === shown) return actions;
    shown = actions;
    const { percept, result } = sample.views[actions];
    map.show(sample.views[actions]);
    fill(card, result ? endCard(result, percept) : caveCard(percept));
    onStep(sample, actions === length ? Infinity : actions - 1, 1, transport.playing);
    return actions;
  };
  /** @type {Transport} */
  const transport = new Transport(signal, {
    length,
    rate: 1,
    seek: windTo,
    step: (/** @type {number} */ direction) => windTo(shown + direction),
    describe: (/** @type {number} */ position) => String(Math.round(position)),
  });
  const heading = h("header.heading", h("b", `Hunt ${sample.number}`));
  fill(stage, heading, h(".scene", map.element), transport.element, card);
  return transport;
}
