// Words and tokens on a canvas.

import { colour, font } from "./theme.js";

export function drawDisc(pen, x, y, radius, fill, rim, rimWidth = radius / 6) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: rimWidth });
  pen.fill();
  pen.stroke();
}

/** Text centred on (x, y). With a `rim` it can be read on any ground. */
export function drawText(pen, text, x, y, size, ink, widest, rim) {
  Object.assign(pen, { font: font(Math.round(size)), fillStyle: ink });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  if (rim) {
    Object.assign(pen, { strokeStyle: rim, lineWidth: size / 4, lineJoin: "round" });
    pen.strokeText(text, x, y + size * 0.05, widest);
  }
  pen.fillText(text, x, y + size * 0.05, widest);
}

export const boxAround = (x, y, across, down = across) => ({
  left: x - across,
  top: y - down,
  right: x + across,
  bottom: y + down,
});

const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

// Speech goes above if it can, and a name below.
const [ABOVE, BELOW, RIGHT, LEFT] = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
];

/**
 * Text on a plate, `gap` away from (x, y) and inside the canvas. With `tail` it is speech.
 * It takes the first side where it covers none of the boxes `taken`, and then joins them.
 * It is left out where there is no such side, or if (x, y) is itself outside the canvas.
 */
export function drawLabel(pen, text, x, y, size, { gap, tail = false, taken = [] }) {
  if (x < 0 || y < 0 || x > pen.canvas.width || y > pen.canvas.height) return;
  pen.font = font(Math.round(size));
  const [across, down] = [pen.measureText(text).width / 2 + size * 0.45, size * 0.725];
  const away = gap + (tail ? size * 0.4 : 0);
  const inside = (at, half, room) => Math.max(half + 2, Math.min(at, room - half - 2));
  for (const [dx, dy] of tail ? [ABOVE, BELOW, RIGHT, LEFT] : [BELOW, ABOVE, RIGHT, LEFT]) {
    const middle = [
      inside(x + dx * (away + across), across, pen.canvas.width),
      inside(y + dy * (away + down), down, pen.canvas.height),
    ];
    const box = boxAround(...middle, across, down);
    if (taken.some((other) => overlap(box, other))) continue;
    taken.push(box);
    pen.beginPath();
    pen.roundRect(box.left, box.top, 2 * across, 2 * down, size * 0.45);
    if (tail) {
      const [rootX, rootY, half] = [x + dx * away, y + dy * away, size * 0.3];
      pen.moveTo(rootX + dy * half, rootY - dx * half);
      pen.lineTo(rootX - dy * half, rootY + dx * half);
      pen.lineTo(x + dx * gap, y + dy * gap);
    }
    pen.fillStyle = colour("plate");
    pen.fill();
    drawText(pen, text, ...middle, size, colour("on-plate"));
    return;
  }
}
