const DOUBLE_TAP_MS = 400;
const timers = new WeakMap();

/** New buttons may appear under a finger that is about to tap a second time. */
export function ignoreTapsBriefly(element) {
  element.classList.add("settling");
  clearTimeout(timers.get(element));
  timers.set(
    element,
    setTimeout(() => element.classList.remove("settling"), DOUBLE_TAP_MS),
  );
}
