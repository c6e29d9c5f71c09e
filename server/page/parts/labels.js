// Words and tokens on a canvas.

import { colour, font } from "./theme.js";

export function drawDisc(pen, x, y, radius, fill, rim, rimWidth = radius / 6) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: rimWidth });
  pen.fill();
  pen.stroke();
}

/** Text centred on (x, y). */
export function drawText(pen, text, x, y, size, ink, widest) {
  Object.assign(pen, { font: font(Math.round(size)), fillStyle: ink });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, y + size * 0.05, widest);
}

/**
 * Text on a plate, kept inside the canvas. With `tail` it is speech, from the point below it.
 * It is left out if it would cover one of the boxes `taken`, and else joins them.
 */
export function drawLabel(pen, text, x, y, size, { tail = false, taken = [] } = {}) {
  pen.font = font(Math.round(size));
  const [width, height] = [pen.measureText(text).width + size * 0.9, size * 1.45];
  const left = Math.max(2, Math.min(x - width / 2, pen.canvas.width - width - 2));
  const top = Math.max(2, Math.min(y - height / 2, pen.canvas.height - height - 2));
  const [right, bottom] = [left + width, top + height];
  const covers = (box) =>
    left < box.right && box.left < right && top < box.bottom && box.top < bottom;
  if (taken.some(covers)) return;
  taken.push({ left, top, right, bottom });
  pen.beginPath();
  pen.roundRect(left, top, width, height, size * 0.45);
  if (tail) {
    pen.moveTo(x + size * 0.35, bottom - 1);
    pen.lineTo(x, bottom + size * 0.4);
    pen.lineTo(x - size * 0.35, bottom - 1);
  }
  pen.fillStyle = colour("plate");
  pen.fill();
  drawText(pen, text, left + width / 2, top + height / 2, size, colour("on-plate"));
}
