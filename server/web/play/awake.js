/** Keep the screen on where the browser allows it: on the laptop, but not on plain http. Returns a stop. */
export function keepAwake() {
  let lock = null;
  // A hidden page, or a low battery, is refused; the lock also lapses whenever the page is hidden.
  const ask = () => (lock = navigator.wakeLock?.request("screen").catch(() => null));
  ask();
  document.addEventListener("visibilitychange", ask);
  return async () => {
    document.removeEventListener("visibilitychange", ask);
    (await lock)?.release();
  };
}
