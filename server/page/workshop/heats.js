// @ts-check
// The Ladder tab: entering it, and one's own heats, to watch them or to play them again.

import { signedIn } from "../classroom/account.js";
import { placesOf } from "../ladder/heats.js";
import { replayOf } from "../ladder/replays.js";
import { confirmed } from "../parts/dialogs.js";
import { fill, h, refilling, setText } from "../parts/dom.js";
import { button, sign } from "../parts/widgets.js";
import { readRecording } from "../replay/recording.js";
import { Refusal, refusalOf } from "../wire/refusal.js";
import { server } from "../wire/server.js";
import { askAside } from "../wire/socket.js";
import { Climb } from "./climbing.js";
import { askWho, keptEntrants } from "./entering.js";
import { Game } from "./game.js";
import { leaveOnLadder } from "./handing.js";
import { reportColumn, reportOn, resultCard, showRun, whyButtonOf } from "./outcome.js";
import { Pane } from "./pane.js";
import { Rematch } from "./rematch.js";
import { showReplay } from "./replaying.js";

/** @import { Bench } from "./bench.js" */

/** @typedef {{heat: number, match: string, recorded: boolean, places: any[]}} Heat */

const WELCOME = "Your bot races your class's bots for the same diamonds. Its heats show here.";
const LEAVING = { title: "Leave this heat?", text: "It will count as lost.", verb: "Leave it" };
const ONLY_REPEATED = "The rivals only repeat what they did, so judge your bot by its own haul.";

export class LadderPane extends Pane {
  #bench;
  #status = h("p.small", { role: "status" });
  #list = h(".scene-holder");
  #showList = refilling(this.#list);
  #enter = button("Enter the ladder", "trophy", () => this.#askToEnter(), "primary");
  #leave = button("Stop playing", "stop", () => this.#askToLeave());

  /**
   * @param {Bench} bench
   * @param {unknown} libraries
   */
  constructor(bench, libraries) {
    super("Ladder");
    this.#bench = bench;
    this.climb = new Climb(libraries);
    this.#leave.hidden = true;
    const keep =
      server.hello.classroom && button("Leave it on the ladder", "book", () => this.#keep());
    fill(this.head, h(".actions.commands", this.#enter, this.#leave, keep, this.#status));
    this.#showHeats();
  }

  #miner() {
    const { bot } = this.#bench.desk;
    if (bot.game !== "mine") throw new Refusal("bad_state", "The ladder is for miners.");
    return bot;
  }

  async #askToEnter() {
    const bot = this.#miner();
    const entrant = await askWho();
    if (entrant) this.#climbWith(bot, entrant);
  }

  /**
   * @param {import("./shapes.js").Bot} bot
   * @param {{name: string, key: string}} entrant
   */
  async #climbWith(bot, entrant) {
    /** @param {string} text */
    const tell = (text) => setText(this.#status, text);
    this.#showClimbing(true);
    tell("Starting…");
    tell(await this.climb.play(bot, entrant, { tell, onHeat: () => this.#refresh() }));
    this.#showClimbing(false);
    this.#refresh();
  }

  /** @param {boolean} isClimbing */
  #showClimbing(isClimbing) {
    this.#enter.hidden = isClimbing;
    this.#leave.hidden = !isClimbing;
    this.#bench.tabOf(this).classList.toggle("live", isClimbing);
  }

  async #askToLeave() {
    if (!this.climb.isInHeat || (await confirmed(LEAVING))) this.climb.stop();
  }

  async #keep() {
    const makeCard = await leaveOnLadder(this.#bench.desk.zip(this.#miner()));
    if (!makeCard) return;
    this.show((signal) => [makeCard(signal), this.#list]);
    this.reveal();
  }

  #showHeats() {
    this.show(() => this.#list);
  }

  /** @param {AbortSignal} signal */
  visit(signal) {
    super.visit(signal);
    this.#refresh();
  }

  /** Only the list changes, so a replay that is being watched stays. */
  async #refresh() {
    const { name, heats } = await ownHeats().catch((error) => {
      refusalOf(error);
      return { name: "", heats: [] };
    });
    this.#showList([name, heats], () => {
      if (!heats.length) return sign("trophy", "The ladder", WELCOME);
      const rows = heats.map((heat) => this.#rowOf(heat, name));
      return h("section.panel.own-heats", h("ol", { "aria-label": "Your heats" }, rows));
    });
  }

  /**
   * @param {Heat} heat
   * @param {string} name
   */
  #rowOf(heat, name) {
    const actions = [
      button("Watch", "replay", () => this.#watch(heat, name)),
      this.#rematchButton(heat, name),
    ];
    return h(
      "li",
      { "aria-label": `Heat ${heat.heat}` },
      h(".title", h("b.who", `Heat ${heat.heat}`), heat.recorded && h(".actions", actions)),
      placesOf(heat, name),
    );
  }

  #backButton() {
    return button("All heats", "trophy", () => this.#showHeats());
  }

  /**
   * @param {Heat} heat
   * @param {string} name
   */
  #rematchButton(heat, name) {
    return button("Play it again with this code", "play", () => {
      this.#miner();
      this.#rematch(heat, name);
    });
  }

  /**
   * @param {Heat} heat
   * @param {string} name
   */
  async #watch(heat, name) {
    const { desk, runner } = this.#bench;
    const { recording, rename } = await replayOf(heat);
    const { teams } = await askAside("explain", { match: heat.match });
    // Only a heat that this tab has played has its lines and its prints.
    const game = this.climb.games.get(heat.match) ?? new Game(runner, desk.bot);
    game.adopt(recording, name);
    /** @param {{team: string}} one */
    const renamed = (one) => ({ ...one, team: rename(one.team) });
    game.explanation = { teams: teams.map(renamed) };
    const label = `Heat ${heat.heat} · place ${placeIn(heat, name).place} of ${heat.places.length}`;
    const actions = () => [this.#rematchButton(heat, name), whyButtonOf(game), this.#backButton()];
    showReplay(this, desk, game, (goTo) =>
      resultCard(reportColumn(label, reportOn(game), goTo, actions())),
    );
  }

  /**
   * @param {Heat} heat
   * @param {string} name
   */
  async #rematch(heat, name) {
    const bench = this.#bench;
    const own = placeIn(heat, name);
    let isShown = false;
    await bench.do(this, async (bot, signal) => {
      // With the teams' names of that day, which decide who gets a diamond that two reach at once.
      const recording = await readRecording((await replayOf(heat)).file);
      const game = new Rematch(bench.runner, bot, recording, own.team ?? name);
      await bench.practise(game, game.terms, signal, { live: this });
      const report = reportOn(game);
      const then = `In the heat it carried out ${own.carried_out}. ${ONLY_REPEATED}`;
      report.advice.unshift({ text: then });
      showRun(this, bench.desk, game, `heat ${heat.heat} again`, report, () => [
        this.#rematchButton(heat, name),
        this.#backButton(),
      ]);
      isShown = true;
    });
    if (!isShown) this.append(this.#list);
  }
}

/**
 * @param {Heat} heat
 * @param {string} name
 */
const placeIn = (heat, name) => heat.places.find((place) => place.name === name);

/**
 * Returns the latest heats of the student who is signed in, or of whoever entered last.
 * @returns {Promise<{name: string, heats: Heat[]}>}
 */
async function ownHeats() {
  const entrant = (server.hello.classroom && signedIn()) || (await keptEntrants())[0];
  const name = entrant && (await server.ask("entrant", { key: entrant.key })).standing?.name;
  return { name, heats: name ? (await server.ask("heats", { name })).heats : [] };
}
