// Fingers, the mouse and its wheel, as taps, drags, pans and pinches in an element's pixels.

import { distance, midpoint } from "./geometry.js";

const TAP_SLOP_PX = 9;
const DOUBLE_TAP_MS = 300;
const ZOOM_PER_WHEEL_PX = 0.002;
const WHEEL_LINE_PX = 30;

/**
 * `grab(pixel, target)` may return { move(pixel), end(pixel), cancel() } to take a drag; else it pans.
 * `pull(from, to, factor)` pans and zooms.
 */
export function watchGestures(element, { tap, grab, pull, hover }) {
  const fingers = new Map();
  let press = null; // while it may still be a tap
  let drag = null;
  let lastTap = null;

  function pixelOf(event) {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** A double tap counts once: the first may have set the map moving under the second. */
  function isRepeat(pixel, atMs) {
    const before = lastTap;
    lastTap = { pixel, atMs };
    return before && atMs - before.atMs < DOUBLE_TAP_MS && distance(pixel, before.pixel) < TAP_SLOP_PX;
  }

  function dropDrag() {
    drag?.cancel?.();
    drag = null;
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button > 0) return;
    if (event.isPrimary) fingers.clear();
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixelOf(event));
    press = fingers.size === 1 ? { pixel: pixelOf(event), target: event.target } : null;
    dropDrag();
  });

  element.addEventListener("pointermove", (event) => {
    const now = pixelOf(event);
    const before = fingers.get(event.pointerId);
    if (!before) return hover(now);
    if (press && distance(now, press.pixel) < TAP_SLOP_PX) return;
    if (press) drag = grab(press.pixel, press.target);
    press = null;
    fingers.set(event.pointerId, now);
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (drag) drag.move(now);
    else if (other)
      pull(
        midpoint(before, other),
        midpoint(now, other),
        distance(now, other) / (distance(before, other) || 1),
      );
    else pull(before, now, 1);
  });

  element.addEventListener("pointerup", (event) => {
    if (!fingers.delete(event.pointerId)) return;
    const [tapped, dragged] = [press, drag];
    press = drag = null;
    if (tapped && !isRepeat(tapped.pixel, event.timeStamp)) tap(tapped.pixel, tapped.target);
    dragged?.end(pixelOf(event));
  });

  element.addEventListener("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    press = null;
    dropDrag();
  });

  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PX : 1);
    pull(pixelOf(event), pixelOf(event), Math.exp(-pixels * ZOOM_PER_WHEEL_PX));
  };
  element.addEventListener("wheel", onWheel, { passive: false });
  // Safari would zoom the page as well.
  element.addEventListener("gesturestart", (event) => event.preventDefault());
}
