// Small parts for a map's layers, which are in table millimetres with y up.

import { svg } from "../shared/dom.js";

export const linePath = (spots) => `M${spots.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
export const ringsPath = (rings) => rings.map((ring) => `${linePath(ring)}Z`).join("");

/** Children drawn at a spot, upright and in screen pixels, however the map is turned or zoomed. */
export function pin([x, y], ...children) {
  return svg("g", { transform: `translate(${x} ${y})` }, svg("g", { class: "upright" }, children));
}

export function caption(words, y = 0) {
  return svg("text", { class: "caption", y }, words);
}
