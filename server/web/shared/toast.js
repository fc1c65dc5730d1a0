import { Refused } from "./api.js";
import { el, fill } from "./dom.js";

const SHORTEST_MS = 2500;
const MS_PER_LETTER = 50;

/** A passing message. `kind` is "", "good" or "bad". */
export function toast(words, kind = "") {
  const note = el("p", { class: ["toast", kind] }, words);
  fill(document.getElementById("toasts"), note);
  setTimeout(() => note.remove(), SHORTEST_MS + words.length * MS_PER_LETTER);
}

/** For `.catch`: show a refusal, and let a bug through. */
export function toastRefusal(error) {
  if (!(error instanceof Refused)) throw error;
  toast(error.words, "bad");
}
