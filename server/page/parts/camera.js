// Which part of a world is on the screen. At zoom 1 all of it fits. Sizes are in device pixels.

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Camera {
  width = 1;
  height = 1;
  /** Pixels to one unit of the world, and the pixel where the world's (0, 0) is. */
  scale = 1;
  left = 0;
  top = 0;
  zoom = 1;
  #world = { x: 0, y: 0, width: 1, height: 1 };
  #centre = [0, 0];
  #closest = 1;
  #margin = 0;

  /** `closest` is the greatest scale worth zooming to. */
  resize(width, height, margin, closest) {
    Object.assign(this, { width, height });
    this.#margin = margin;
    this.#closest = closest;
    this.#settle();
  }

  frame(world) {
    this.#world = world;
    this.#settle();
  }

  toWorld(x, y) {
    return [(x - this.left) / this.scale, (y - this.top) / this.scale];
  }

  toScreen(x, y) {
    return [this.left + x * this.scale, this.top + y * this.scale];
  }

  /** What is under the pixel (x, y) stays there. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const held = this.toWorld(x, y);
    this.zoom *= factor;
    this.#settle();
    const [nowX, nowY] = this.toScreen(...held);
    this.panBy(x - nowX, y - nowY);
  }

  panBy(x, y) {
    this.#centre = [this.#centre[0] - x / this.scale, this.#centre[1] - y / this.scale];
    this.#settle();
  }

  /** Pans to a place that is near the edge or beyond it. Returns whether anything moved. */
  reveal(worldX, worldY) {
    const [x, y] = this.toScreen(worldX, worldY);
    const inside = (at, size) => clamp(at, size * 0.2, size * 0.8) - at;
    const { left, top } = this;
    this.panBy(inside(x, this.width), inside(y, this.height));
    return left !== this.left || top !== this.top;
  }

  #settle() {
    const world = this.#world;
    const room = [this.width, this.height].map((size) => Math.max(size - 2 * this.#margin, 1));
    const fit = Math.min(room[0] / world.width, room[1] / world.height, this.#closest);
    this.zoom = clamp(this.zoom, 1, Math.max(this.#closest / fit, 2));
    this.scale = fit * this.zoom;
    const keep = (centre, start, size, pixels) => {
      const half = Math.min(pixels / this.scale, size) / 2;
      return clamp(centre, start + half, start + size - half);
    };
    this.#centre = [
      keep(this.#centre[0], world.x, world.width, room[0]),
      keep(this.#centre[1], world.y, world.height, room[1]),
    ];
    this.left = Math.round(this.width / 2 - this.#centre[0] * this.scale);
    this.top = Math.round(this.height / 2 - this.#centre[1] * this.scale);
  }
}
