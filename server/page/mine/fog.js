// Dims the cells that one miner has not seen. Its mask has one pixel for each cell.

import { colour } from "../parts/theme.js";

export class Fog {
  /** How many cells have been revealed. */
  count = 0;
  #mask;

  constructor(width, height) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.#mask = canvas.getContext("2d");
  }

  reveal(cells) {
    for (const [x, y] of cells) this.#mask.fillRect(x, y, 1, 1);
    this.count += cells.length;
  }

  draw({ air: pen, camera }) {
    const { canvas } = this.#mask;
    const box = [
      camera.left,
      camera.top,
      canvas.width * camera.scale,
      canvas.height * camera.scale,
    ];
    pen.save();
    pen.fillStyle = colour("fog");
    pen.fillRect(0, 0, camera.width, camera.height);
    Object.assign(pen, {
      globalCompositeOperation: "destination-out",
      imageSmoothingEnabled: false,
    });
    pen.drawImage(canvas, ...box);
    pen.restore();
  }
}
