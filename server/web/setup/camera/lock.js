// What the host reads once the table is found.

import { el } from "../../shared/dom.js";
import { sizeWords } from "../lengths.js";
import { notice, rounded } from "../parts.js";

const SMALL_IN_PICTURE = 0.3;

export function lockNotices(lock, advice) {
  const percent = (share) => (share < 0.01 ? "Under 1%" : `${Math.round(share * 100)}%`);
  const what = lock.studded ? "Locked onto the studs" : "The table is marked out";
  const key = (kind, words) => el("li", {}, el("span", { class: ["dab", kind] }), words);
  const legend = el(
    "ul",
    { class: "lock-key" },
    key(
      "grid",
      `It fills ${percent(lock.picture_share)} of the picture, ${rounded(lock.stud_px)} pixels to a stud`,
    ),
    key(
      "blind",
      lock.blind_px.length ? `${percent(lock.blind_share)} is hidden behind walls` : "No blind spots",
    ),
    key("glare", lock.glare_px.length ? "Glare" : "No glare"),
  );
  return [
    notice(`${what}: a table of ${sizeWords(lock.size_mm)}.`, "good", legend),
    lock.picture_share < SMALL_IN_PICTURE &&
      notice("The table is small in the picture. Lower the camera to see badges better."),
    lock.glare_px.length > 0 &&
      !advice.some((line) => /glare/i.test(line)) &&
      notice("Badges can't be read in the glare. Move the lamp to one side, or point it at the ceiling."),
  ];
}
