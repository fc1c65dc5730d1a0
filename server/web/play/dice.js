import { svg } from "../shared/dom.js";

const CORNERS = [
  [-1, -1],
  [1, 1],
  [1, -1],
  [-1, 1],
];
const SIDES = [
  [-1, 0],
  [1, 0],
];
const PIP_GAP = 6;

/** A d6 shows pips, and any other die its number. */
export function die({ sides, face }) {
  const body =
    sides === 6
      ? svg("rect", { x: -12, y: -12, width: 24, height: 24, rx: 5 })
      : svg("path", { d: "M0-13l12 6.5v13L0 13l-12-6.5v-13z" });
  const marks = sides === 6 ? pips(face) : svg("text", { "font-size": face > 99 ? 10 : 14 }, face);
  return svg(
    "svg",
    { class: "die", viewBox: "-14 -14 28 28", role: "img", "aria-label": `Rolled ${face}` },
    body,
    marks,
  );
}

function pips(face) {
  const spots = [...[...CORNERS, ...SIDES].slice(0, face - (face % 2)), ...(face % 2 ? [[0, 0]] : [])];
  return spots.map(([x, y]) => svg("circle", { cx: x * PIP_GAP, cy: y * PIP_GAP, r: 2.4 }));
}
