// Small things that this browser remembers. Storage may be blocked or full; then they last until a reload.

function memoryIn(storageName) {
  const kept = new Map();
  return {
    get(key, fallback = null) {
      if (kept.has(key)) return kept.get(key);
      try {
        return JSON.parse(window[storageName].getItem(`studsight.${key}`)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(key, value) {
      try {
        window[storageName].setItem(`studsight.${key}`, JSON.stringify(value));
      } catch {
        kept.set(key, value);
      }
    },
  };
}

export const browserMemory = memoryIn("localStorage");
export const windowMemory = memoryIn("sessionStorage");
