// A window on a world, with zoom and pan. It has two canvases, so that what seldom changes (the
// ground) is not drawn again for what always does (the air). It draws only when asked to.

import { Camera } from "./camera.js";
import { h } from "./dom.js";
import { listenForGestures, ZOOM_STEP } from "./gestures.js";
import { theme } from "./theme.js";
import { iconButton } from "./widgets.js";

export class Viewport {
  camera = new Camera();
  /** The page's text size in device pixels, for things that must stay readable at any zoom. */
  em = 0;
  #canvases = [h("canvas"), h("canvas")];
  #draw;
  #signal;
  #frame = null;
  #stale = true;

  /**
   * `draw(stale, now)` must paint all the ground if it is `stale`, and returns true to be called for
   * the next frame too. `closest` is the largest size of a unit of the world, in ems. Without
   * `hands` (see gestures.js) it is only a picture.
   */
  constructor(signal, { label, draw, closest = 6, hands }) {
    [this.ground, this.air] = this.#canvases.map((canvas) => canvas.getContext("2d"));
    this.#draw = draw;
    this.#signal = signal;
    const role = hands?.key ? "application" : "img";
    const attributes = { role, "aria-label": label, tabindex: hands && 0 };
    this.surface = h(".surface", attributes, this.#canvases);
    this.buttons = hands && this.#zoomButtons();
    this.element = h(".viewport", this.surface, this.buttons);
    if (hands) listenForGestures(this.surface, this, hands);

    const sizes = new ResizeObserver(() => this.#resize(closest));
    sizes.observe(this.surface);
    signal.addEventListener("abort", () => sizes.disconnect());
    theme.addEventListener("change", () => this.repaint(), { signal });
  }

  frame(world) {
    this.camera.frame(world);
    this.repaint();
  }

  zoomBy(factor, x, y) {
    this.camera.zoomBy(factor, x, y);
    this.repaint();
  }

  reveal(x, y) {
    if (this.camera.reveal(x, y)) this.repaint();
  }

  /** Asks for a frame with the ground painted anew. */
  repaint() {
    this.#stale = true;
    this.refresh();
  }

  /** Asks for a frame. */
  refresh() {
    this.#frame ??= requestAnimationFrame(() => this.#show());
  }

  #show() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    if (this.#signal.aborted || !this.em) return;
    const stale = this.#stale;
    this.#stale = false;
    this.element.classList.toggle("zoomed", this.camera.zoom > 1);
    this.air.clearRect(0, 0, this.camera.width, this.camera.height);
    if (this.#draw(stale, performance.now())) this.refresh();
  }

  #resize(closest) {
    const { clientWidth, clientHeight } = this.surface;
    if (!clientWidth || !clientHeight) return;
    const [width, height] = [clientWidth, clientHeight].map((n) =>
      Math.round(n * devicePixelRatio),
    );
    for (const canvas of this.#canvases) Object.assign(canvas, { width, height });
    this.em = Number.parseFloat(getComputedStyle(this.surface).fontSize) * devicePixelRatio;
    this.camera.resize(width, height, this.em * 0.6, this.em * closest);
    // At once: a resized canvas is blank.
    this.#stale = true;
    this.#show();
  }

  #zoomButtons() {
    return h(
      ".zoom",
      iconButton("Zoom in", "plus", () => this.zoomBy(ZOOM_STEP), "+"),
      iconButton("Zoom out", "minus", () => this.zoomBy(1 / ZOOM_STEP), "-"),
      iconButton("Fit it all", "fit", () => this.zoomBy(0), "0"),
    );
  }
}
