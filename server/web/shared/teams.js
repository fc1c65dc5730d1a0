// Each team's colour and shape. A team named after a colour gets that colour.

import { el, svg } from "./dom.js";

const DARK = "#161c3b";
const COLOURS = {
  red: ["#dc2f2a", "#fff"],
  blue: ["#1f6ae6", "#fff"],
  yellow: ["#ffcf33", DARK],
  green: ["#12833f", "#fff"],
  purple: ["#8a45dd", "#fff"],
  orange: ["#ff8f1f", DARK],
  pink: ["#ff8ccb", DARK],
  teal: ["#2fd0c8", DARK],
  white: ["#f6f6f6", DARK],
  black: ["#26262e", "#fff"],
  brown: ["#8a5429", "#fff"],
  grey: ["#a4abb8", DARK],
};
const OTHER_NAMES = { gray: "grey", silver: "grey", gold: "yellow", violet: "purple", cyan: "teal" };

// Outlines about 10 from the centre, fat enough to hold an icon.
const SHAPES = [
  "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0z",
  "M-9-9h18v18h-18z",
  "M0-12L12 0 0 12-12 0z",
  "M-10-9h20v10q0 7-10 11q-10-4-10-11z",
  "M0-13L12.5 9h-25z",
  "M-5.5-10h11L11.5 0l-6 10h-11l-6-10z",
  "M0-13l4.5 7.5 8.5 2-5.5 6.5.5 8.5L0 8l-8 3.5.5-8.5L-13-3.5l8.5-2z",
  "M-5-11H5v6h6V5H5v6H-5V5h-6V-5h6z",
  "M0 13L12.5-9h-25z",
  "M0-6c6-10 22 1 0 17C-22-5-6-16 0-6z",
  "M-10 10V0a10 10 0 0 1 20 0v10z",
  "M-6-9h19L6 9h-19z",
];

function namedColour(team) {
  const words = team.toLowerCase().split(/[^a-z]+/);
  const singular = words.map((word) => word.replace(/s$/, ""));
  const known = new Map([
    ...Object.keys(COLOURS).map((name) => [name, name]),
    ...Object.entries(OTHER_NAMES),
  ]);
  return singular.map((word) => known.get(word)).find(Boolean);
}

/** { colour, ink, shape } of one of `teams`: `ink` reads well on `colour`, and `shape` is an SVG path. */
export function teamLook(team, teams) {
  const all = teams.includes(team) ? teams : [...teams, team];
  const named = all
    .map(namedColour)
    .map((name, index, names) => (names.indexOf(name) === index ? name : null));
  const spare = Object.keys(COLOURS).filter((name) => !named.includes(name));
  const given = named.map((name) => name ?? spare.shift() ?? "grey");
  const index = all.indexOf(team);
  const [colour, ink] = COLOURS[given[index]];
  return { colour, ink, shape: SHAPES[index % SHAPES.length] };
}

/** A `style` that sets --team and --team-ink. */
export function teamStyle(team, teams) {
  const { colour, ink } = teamLook(team, teams);
  return { "--team": colour, "--team-ink": ink };
}

export function teamMark(team, teams) {
  const attributes = {
    class: "team-mark",
    viewBox: "-15 -15 30 30",
    style: teamStyle(team, teams),
    "aria-hidden": true,
  };
  return svg("svg", attributes, svg("path", { d: teamLook(team, teams).shape }));
}

export function teamTag(team, teams) {
  return el("span", { class: "team-tag" }, teamMark(team, teams), el("span", {}, capitalised(team)));
}

export function capitalised(words) {
  if (/^\w+:\/\//.test(words)) return words; // a stream's address
  return words.replace(/^./u, (first) => first.toUpperCase());
}
