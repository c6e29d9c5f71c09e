// Turns the mouse, fingers and keys on a viewport into zooming, panning, taps and brush strokes.

const TAP_PIXELS = 6;
export const ZOOM_STEP = 1.5;
export const ARROWS = {
  ArrowUp: [0, -1],
  ArrowRight: [1, 0],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
};

/**
 * `hands` may have `tap(x, y)`, `key(event)`, which returns true if it took the key, and
 * `stroke(x, y)`, which returns {to(x, y), end(), cancel()} to paint with the drag, or null to pan.
 */
export function listenForGestures(surface, viewport, hands) {
  const { camera } = viewport;
  const pointers = new Map();
  let [stroke, travel] = [null, 0];

  const pixelOf = ({ clientX, clientY }) => {
    const box = surface.getBoundingClientRect();
    const density = camera.width / box.width;
    return [(clientX - box.left) * density, (clientY - box.top) * density];
  };
  const grip = () => {
    const [a, b = a] = pointers.values();
    const span = Math.hypot(a[0] - b[0], a[1] - b[1]);
    return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, span };
  };

  surface.addEventListener("pointerdown", (event) => {
    const place = camera.toWorld(...pixelOf(event));
    // A field that is being typed in gives up its value first, which may resize the world.
    if (document.activeElement.matches("input")) document.activeElement.blur();
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    const alone = pointers.size === 1 && event.button === 0;
    // A second finger shows that the first was the start of a pinch.
    stroke?.cancel();
    stroke = alone ? hands.stroke?.(...place) : null;
    travel = alone ? 0 : Infinity;
  });

  surface.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, pixelOf(event));
    const { x, y, span } = grip();
    travel += Math.hypot(x - before.x, y - before.y);
    if (stroke) return stroke.to(...camera.toWorld(x, y));
    camera.panBy(x - before.x, y - before.y);
    if (span && before.span) camera.zoomBy(span / before.span, x, y);
    viewport.repaint();
  });

  const lift = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (stroke) stroke.end();
    else if (event.type === "pointerup" && travel < TAP_PIXELS * devicePixelRatio) {
      hands.tap?.(...camera.toWorld(...pixelOf(event)));
    }
    stroke = null;
  };
  surface.addEventListener("pointerup", lift);
  surface.addEventListener("pointercancel", lift);
  if (hands.stroke) surface.addEventListener("contextmenu", (event) => event.preventDefault());

  const turnWheel = (event) => {
    // With nothing left to zoom out of, the wheel scrolls the page.
    if (event.deltaY > 0 && camera.zoom === 1 && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    viewport.zoomBy(2 ** (-Math.max(-200, Math.min(pixels, 200)) / 300), ...pixelOf(event));
  };
  surface.addEventListener("wheel", turnWheel, { passive: false });

  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (hands.key?.(event)) return event.preventDefault();
    const zoom = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 }[event.key];
    const arrow = ARROWS[event.key];
    if (arrow) camera.panBy((-arrow[0] * camera.width) / 8, (-arrow[1] * camera.height) / 8);
    else if (zoom !== undefined) camera.zoomBy(zoom);
    else return;
    event.preventDefault();
    viewport.repaint();
  });
}
