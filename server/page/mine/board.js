// The maze with the miners in it.

import { badgesFor } from "../parts/badges.js";
import { wantsStillness } from "../parts/dom.js";
import { boxAround, drawDisc, drawLabel, drawText } from "../parts/labels.js";
import { colour } from "../parts/theme.js";
import { Viewport } from "../parts/viewport.js";
import { iconButton } from "../parts/widgets.js";
import { drawDrawing, drawRoute } from "./drawing.js";
import { Figure, huddles } from "./figure.js";
import { drawFarMiner, drawLandmark, drawMiner, findCell, gemSprite } from "./sprites.js";
import { Terrain } from "./terrain.js";

// Up to so many miners on the screen are named, are drawn large, or speak. More would hide the maze.
const FEW = 16;
const MOST_LARGE = 32;
const MOST_SPEECHES = 24;
const GLINT_MS = 600;

export class Board {
  /** The chosen miner's player number, and the Fog of what it has not seen. */
  chosen = null;
  fog = null;
  #view = null;
  #exit = null;
  #figures = new Map();
  #badges = new Map();
  #glints = [];
  /** The miners in the last frame, each with its pixel. */
  #shown = [];
  #labelled = true;
  #terrain;

  /** Without `onChoose` it is only a picture. */
  constructor(signal, onChoose) {
    this.viewport = new Viewport(signal, {
      label: "The maze",
      draw: (stale, now) => this.#draw(stale, now),
      hands: onChoose && { tap: (x, y) => onChoose(this.#minerNear(x, y)) },
    });
    this.element = this.viewport.element;
    this.#terrain = new Terrain(this.viewport);
    const labels = iconButton("Names and speech", "speech", () => {
      labels.ariaPressed = this.#labelled = !this.#labelled;
      this.viewport.refresh();
    });
    labels.ariaPressed = true;
    this.viewport.buttons?.prepend(labels);
  }

  /** Of a miner, or of a team's totals: a team shares one badge. */
  badgeOf({ team, name }) {
    return this.#badges.get(team ?? name);
  }

  /** `speed` is how fast the game is being shown: a step's glide lasts as long as the step. */
  show(view, speed = 1) {
    const [was, now] = [this.#view, performance.now()];
    this.#view = view;
    if (view.width !== was?.width || view.height !== was?.height) {
      this.viewport.frame({ x: 0, y: 0, width: view.width, height: view.height });
      this.viewport.zoomBy(0);
    }
    if (view.rows[this.#exit?.[1]]?.[this.#exit?.[0]] !== "E")
      this.#exit = findCell(view.rows, "E");
    const still = wantsStillness.matches || view.round !== was?.round;
    const glideMs = still ? 0 : Math.min(Math.max(view.step_delay_ms / speed, 50) * 1.15, 400);
    if (view.miners !== was?.miners) this.#follow(view, now, glideMs);
    if (view.miners !== was?.miners || view.rows !== was.rows) this.viewport.refresh();
  }

  #follow(view, now, glideMs) {
    const { miners } = view;
    const [figures, spots] = [new Map(), view.settings.fair_play ? huddles(view) : new Map()];
    let strangers = miners.length !== this.#figures.size || this.#badges.size === 0;
    for (const miner of miners) {
      const spot = spots.get(miner.player);
      const figure = this.#figures.get(miner.player) ?? new Figure(miner, spot);
      figure.follow(miner, now, glideMs, spot);
      figures.set(miner.player, figure);
      strangers ||= !this.badgeOf(miner);
    }
    this.#figures = figures;
    if (!strangers) return;
    // In a final, a team that has left keeps its badge.
    const seated = miners.map((miner) => miner.team ?? miner.name);
    this.#badges = badgesFor([...(view.team_order ?? []), ...seated]);
  }

  #minerNear(...place) {
    const { camera, em } = this.viewport;
    const [atX, atY] = camera.toScreen(...place);
    let [nearest, least] = [null, Math.max(camera.scale * 0.8, em * 1.5)];
    for (const { x, y, figure } of this.#shown) {
      const distance = Math.hypot(x - atX, y - atY);
      if (distance < least) [nearest, least] = [figure, distance];
    }
    return nearest?.miner.player ?? null;
  }

  #draw(stale, now) {
    const { viewport } = this;
    if (!this.#view) return false;
    const { rows, store } = this.#view;
    const mined = this.#terrain.paint(rows, stale).filter(([x, y]) => rows[y][x] === ".");
    if (this.#view.state === "running" && mined.length <= FEW && !wantsStillness.matches) {
      this.#glints.push(...mined.map(([x, y]) => ({ x, y, now })));
    }
    // The fog wipes what it reveals, so it goes first.
    this.fog?.draw(viewport);
    this.#drawDrawings();
    if (this.#exit) drawLandmark(viewport, "exit", ...this.#exit);

    let moving = false;
    let [shown, shoppers] = [[], 0];
    for (const figure of this.#figures.values()) {
      moving = figure.advance(now) || moving;
      if (figure.miner.state !== "in") continue;
      const inStore = figure.x === store.x && figure.y === store.y;
      const [x, y] = viewport.camera.toScreen(figure.x + 0.5, figure.y + 0.5);
      const chosen = figure.miner.player === this.chosen;
      if (inStore) shoppers += 1;
      if (this.#isOnScreen(x, y)) shown.push({ x, y, figure, chosen, hidden: inStore && !chosen });
    }
    drawLandmark(viewport, "store", store.x, store.y);
    this.#drawMiners(shown);
    if (shoppers) this.#drawShoppers(shoppers);
    this.#drawGlints(now);
    return moving || this.#glints.length > 0;
  }

  /** The chosen miner's, or the only one's. With none chosen, all routes, if they were asked for. */
  #drawDrawings() {
    const { miners, settings } = this.#view;
    const drawer = miners.length === 1 ? miners[0] : this.#figures.get(this.chosen)?.miner;
    if (drawer?.drawing) return drawDrawing(this.viewport, drawer.drawing);
    // A recording does not say whether they were.
    if (this.chosen !== null || settings.draw_routes === false || miners.length > FEW) return;
    for (const miner of miners) {
      if (miner.state !== "in" || !miner.drawing) continue;
      drawRoute(this.viewport, miner.drawing.path, colour(this.badgeOf(miner).hue));
    }
  }

  #isOnScreen(x, y) {
    const { width, height, scale } = this.viewport.camera;
    return x > -scale && y > -scale && x < width + scale && y < height + scale;
  }

  #drawMiners(shown) {
    const { air: pen, camera, em } = this.viewport;
    const few = shown.length <= FEW;
    const least =
      shown.length <= MOST_LARGE
        ? Math.min(em * 0.6, Math.max(camera.scale * 0.8, em * 0.3))
        : em * 0.22;
    const radius = Math.max(camera.scale * 0.42, least);
    const near = radius >= 6.5 * devicePixelRatio;
    for (const place of shown) {
      const { dx, dy, size } = place.figure;
      // Rivals on one cell are told apart by their letters, so they shrink only as far as those allow.
      const own = Math.max(radius * size, Math.min(radius, em * 0.45));
      const apart = (2 * own) / size;
      Object.assign(place, { x: place.x + dx * apart, y: place.y + dy * apart, radius: own });
    }
    this.#shown = shown;

    pen.globalAlpha = this.chosen === null ? 1 : 0.45;
    for (const { x, y, radius, figure, chosen, hidden } of shown) {
      if (chosen || hidden) continue;
      const badge = this.badgeOf(figure.miner);
      if (near) drawMiner(pen, x, y, radius, figure, badge);
      else drawFarMiner(pen, x, y, radius, figure.turns, badge.hue);
    }
    pen.globalAlpha = 1;

    const place = shown.find(({ chosen }) => chosen);
    if (place) {
      const [{ x, y, figure }, large] = [place, Math.max(place.radius, em * 0.6)];
      drawDisc(pen, x, y, large * 1.9, "transparent", colour("lamp"), large / 6);
      drawMiner(pen, x, y, large, figure, this.badgeOf(figure.miner));
      place.radius = large * 1.4;
    }
    if (!this.#labelled) return;
    if (place) this.#drawLabels([place], [place]);
    else if (this.chosen === null) {
      // Rivals on one cell who say the same say it once.
      const speeches = Map.groupBy(
        shown.filter(({ figure }) => figure.miner.say),
        ({ figure: { miner } }) => `${miner.x} ${miner.y} ${miner.say}`,
      );
      const speakers = [...speeches.values()].map(([first]) => first);
      const silent = shown.filter(({ figure, hidden }) => !figure.miner.say && !hidden);
      this.#drawLabels(speakers.length <= MOST_SPEECHES ? speakers : [], few && near ? silent : []);
    }
  }

  /** What some say, and the names of some. None covers a miner, the store, the exit or another. */
  #drawLabels(speakers, named) {
    if (!speakers.length && !named.length) return;
    const { air: pen, camera, em } = this.viewport;
    const { store } = this.#view;
    const size = Math.min(Math.max(camera.scale * 0.42, em * 0.62), em * 0.9);
    const landmarks = [[store.x, store.y], this.#exit].filter(Boolean);
    const taken = [
      ...landmarks.map(([x, y]) =>
        boxAround(...camera.toScreen(x + 0.5, y + 0.5), camera.scale / 2),
      ),
      ...this.#shown.map(({ x, y, radius }) => boxAround(x, y, radius)),
    ];
    const label = ({ x, y, radius }, text, tail) =>
      text && drawLabel(pen, text, x, y, size, { gap: radius * 1.45, tail, taken });
    for (const place of speakers) label(place, place.figure.miner.say, true);
    for (const place of named) label(place, place.figure.miner.name, false);
  }

  /** The store holds any number of miners, so it shows how many. */
  #drawShoppers(count) {
    const { air: pen, camera, em } = this.viewport;
    const { store } = this.#view;
    const [x, y] = camera.toScreen(store.x + 0.5, store.y + 0.5);
    const [corner, radius] = [Math.max(camera.scale, em * 1.1) / 2, em * 0.48];
    drawDisc(pen, x + corner, y - corner, radius, colour("chalk"), colour("coal"));
    drawText(pen, count, x + corner, y - corner, radius * 1.35, colour("coal"), radius * 1.7);
  }

  /** A mined diamond rises and fades. */
  #drawGlints(now) {
    const { air: pen, camera, em } = this.viewport;
    const size = Math.ceil(Math.max(camera.scale, em * 0.8));
    this.#glints = this.#glints.filter((glint) => now - glint.now < GLINT_MS);
    for (const glint of this.#glints) {
      const age = (now - glint.now) / GLINT_MS;
      const [x, y] = camera.toScreen(glint.x + 0.5, glint.y + 0.5);
      pen.globalAlpha = 1 - age * age;
      pen.drawImage(gemSprite(size), x - size / 2, y - size / 2 - age * size * 1.2);
    }
    pen.globalAlpha = 1;
  }
}
