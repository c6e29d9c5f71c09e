// A live mine.

import { h } from "../parts/dom.js";
import { fileOf, save } from "../parts/files.js";
import { button } from "../parts/widgets.js";
import { openReplay } from "../replay/screen.js";
import { refusalOf } from "../wire/refusal.js";
import { askAbout, askAsideAbout } from "../wire/server.js";
import { tokenFor } from "../wire/tokens.js";
import { Controls } from "./controls.js";
import { whyButton } from "./explanation.js";
import { Fog } from "./fog.js";
import { elapsedIn, Haul } from "./haul.js";
import { Stage } from "./stage.js";
import { WaitingCard } from "./waiting.js";

export class MineScreen {
  #watch;
  #stage;
  #controls;
  #waiting;
  #asking = false;
  #behind = false;
  #hasChosen = false;

  constructor(signal, watch) {
    this.#watch = watch;
    this.#controls = new Controls(signal, watch);
    this.#waiting = new WaitingCard(watch);
    this.#stage = new Stage(signal, {
      deck: this.#controls.element,
      hint: this.#waiting.element,
      onChoose: () => this.#askWhatWasSeen(),
      aboutMiner: (miner) => this.#kickButton(miner),
      resultActions: () => [
        // Nobody can press it on a projector, where a final needs the room.
        (watch.owner || !watch.view.settings.final) &&
          whyButton(
            () => askAsideAbout(watch.match, "explain"),
            () => this.#stage.chosen?.team,
          ),
        this.#recordingButtons(),
      ],
    });
    this.element = this.#stage.element;
  }

  show(view) {
    const [stage, was] = [this.#stage, this.#stage.view];
    const elapsed = elapsedIn(view);
    if (view.round !== was?.round || view.state === "waiting" || elapsed < stage.haul.since) {
      stage.haul = new Haul(was ? 0 : elapsed);
      stage.setFog(null);
    }
    stage.haul.note(elapsed, view.miners);
    stage.show(view);
    this.#chooseDrawer(view);
    this.#controls.show(view);
    this.#waiting.show();
    this.#askWhatWasSeen();
  }

  takeFile(file) {
    return this.#controls.loadFile(file);
  }

  /** Once, for an owner. A room would lose the rest of the maze to whichever bot drew first. */
  #chooseDrawer({ miners, settings }) {
    this.#hasChosen ||= this.#stage.board.chosen !== null;
    if (this.#hasChosen || !this.#watch.owner || settings.final || settings.draw_routes) return;
    const drawer = miners.find((miner) => miner.drawing);
    if (drawer) this.#stage.choose(drawer.player);
  }

  /** One request at a time, so that a slow line is asked less often. */
  async #askWhatWasSeen() {
    const stage = this.#stage;
    const { chosen: player, fog } = stage.board;
    this.#behind = this.#asking;
    if (player === null || this.#asking) return;
    this.#asking = true;
    try {
      const asked = { player, since: fog?.count ?? 0 };
      const { round, cells } = await askAbout(this.#watch.match, "seen", asked);
      const { view, board } = stage;
      if (board.chosen === player && board.fog === fog && round === view.round && cells.length) {
        stage.setFog(fog ?? new Fog(view.width, view.height));
        board.fog.reveal(cells);
        // A long list comes in parts.
        this.#behind = true;
      }
    } catch (error) {
      // The miner or the match has gone, and the watch will say so.
      refusalOf(error);
    } finally {
      this.#asking = false;
    }
    if (this.#behind) this.#askWhatWasSeen();
  }

  #kickButton({ player, name, state }) {
    const kick = () => askAbout(this.#watch.match, "kick", { player });
    const { owner, view } = this.#watch;
    const may = owner && state === "in" && !view.settings.lineup;
    return may && h(".actions", button(`Kick ${name}`, "cross", kick));
  }

  #recordingButtons() {
    const { match, view } = this.#watch;
    if (!tokenFor(match)) return null;
    const fetchFile = async () => {
      const { recording } = await askAsideAbout(match, "recording");
      return fileOf(recording, `${match}-round${view.round}.mine`);
    };
    const saveFile = async () => {
      const file = await fetchFile();
      save(file.name, file);
    };
    return [
      button("Replay", "replay", async () => openReplay(await fetchFile())),
      button("Save the recording", "save", saveFile),
    ];
  }
}
