// A hull's outline, front and pivot, dragged on the picture. Its badge is the origin, and its front is up.

import { clamp, minus, plus, rotated, times } from "../../map/geometry.js";
import { button } from "../../shared/buttons.js";
import { el, fill, patch, svg } from "../../shared/dom.js";
import { askForm } from "../../shared/form.js";
import { BRICK_MM, bricksAsk, fromBricks, inBricks, PLATE_MM, rounded, STUD_MM } from "../parts.js";
import { pickBadge } from "./badge-picker.js";
import { badgeTiles, findBadge, pictureAround, turnedCode } from "./badges.js";

const BADGE_MM = 2 * PLATE_MM; // its tiles and its plate
const FURTHEST_STUDS = 48;
const LEAST_REACH_STUDS = 9;
const MARGIN_STUDS = 5;
const HANDLE_SHARE = 0.17; // of the view's half width, which makes it a fingertip on the smallest phone
const ARROWS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] };
// Spots here are studs [forward, left]. Each side lies across one axis, at its high or its low end.
const SIDES = [
  ["Front", 0, 1],
  ["Back", 0, -1],
  ["Left side", 1, 1],
  ["Right side", 1, -1],
];

const drawn = ([forward, left]) => [-left * STUD_MM, -forward * STUD_MM];
const centreOf = (entry) => times(entry.badge_offset_studs, -1);
const edgeOf = (entry, axis, end) => centreOf(entry)[axis] + (end * entry.hull_studs[axis]) / 2;
const pivotOf = (entry) => minus(entry.turret_offset_studs, entry.badge_offset_studs);
const withAxis = (pair, axis, value) => pair.map((old, index) => (index === axis ? value : old));

function movePivot(entry, spot) {
  entry.turret_offset_studs = minus(
    spot.map((studs) => clamp(Math.round(studs * 2) / 2, -FURTHEST_STUDS, FURTHEST_STUDS)),
    centreOf(entry),
  );
}

function moveEdge(entry, axis, end, studs) {
  const [pivot, opposite] = [pivotOf(entry), edgeOf(entry, axis, -end)];
  const length = Math.max(1, end * (clamp(Math.round(studs), -FURTHEST_STUDS, FURTHEST_STUDS) - opposite));
  entry.hull_studs = withAxis(entry.hull_studs, axis, length);
  entry.badge_offset_studs = withAxis(entry.badge_offset_studs, axis, -(opposite + (end * length) / 2));
  if (entry.turret_badge) movePivot(entry, pivot);
}

/** The old right side becomes the front, and the outline stays on the same bricks. */
function turnFront(entry) {
  const turned = ([forward, left]) => [-left, forward];
  entry.badge = turnedCode(entry.badge);
  entry.hull_studs = [...entry.hull_studs].reverse();
  entry.badge_offset_studs = turned(entry.badge_offset_studs);
  entry.turret_offset_studs = turned(entry.turret_offset_studs);
}

/** Changes `entry` in place. `onBadge` runs when the reading of its badge has changed. */
export function outlineEditor(session, entry, onBadge) {
  const stage = svg("svg", { class: "outline", role: "group", "aria-label": "Outline" });
  const [size, buttons, heights] = [
    el("p", { class: "label", role: "status" }),
    el("div", { class: "row wrap" }),
    el("div"),
  ];
  const hullBadge = () => findBadge(session.draft, entry.badge);
  // A raised thing looks larger than the table under it.
  const shrink = (heightMm = entry.badge_height_mm ?? 0) => 1 - heightMm / session.draft.lens_mm[2];
  let isPivotAutomatic = false; // then it follows the badges' heights
  let view = null;

  function reframe() {
    const lean = hullBadge() ? times(leanStuds(), shrink()) : [0, 0];
    const longest = Math.max(...plus(entry.hull_studs, lean.map(Math.abs)));
    view = {
      centre: plus(centreOf(entry), times(lean, 0.5)),
      reach: Math.max(LEAST_REACH_STUDS, longest / 2 + MARGIN_STUDS) * STUD_MM,
    };
    draw();
  }

  function spotOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(stage.getScreenCTM().inverse());
    return [-y / STUD_MM, -x / STUD_MM];
  }

  function handle(label, spot, moveTo, step, face) {
    const [x, y] = drawn(spot);
    const radius = view.reach * HANDLE_SHARE;
    const onpointerdown = (event) => event.currentTarget.setPointerCapture(event.pointerId);
    const onpointermove = (event) => {
      if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
      moveTo(spotOf(event));
      draw();
    };
    const onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      moveTo(minus(spot, times(ARROWS[event.key], -step)));
      reframe();
    };
    const named = {
      role: "button",
      tabindex: 0,
      "aria-label": `${label}: drag it, or use the arrow keys`,
      "data-key": label,
    };
    const events = { onpointerdown, onpointermove, onkeydown, onpointerup: reframe };
    return svg(
      "g",
      { class: "handle", transform: `translate(${x} ${y})`, ...named, ...events },
      svg("circle", { class: "touch", r: radius }),
      svg("circle", { r: radius * 0.42 }),
      face,
    );
  }

  function sideHandle([label, axis, end]) {
    const spot = withAxis(centreOf(entry), axis, edgeOf(entry, axis, end));
    return handle(label, spot, (to) => moveEdge(entry, axis, end, to[axis]), 1);
  }

  function pivotHandle() {
    const [hull, turret] = [hullBadge(), findBadge(session.draft, entry.turret_badge)];
    const aimDeg = hull && turret ? turret.heading_deg - hull.heading_deg : 0;
    const gun = svg("path", {
      class: "arrow",
      d: "M-1.5-8v-14h-4l5.5-8 5.5 8h-4v14z",
      transform: `rotate(${-aimDeg})`,
    });
    return handle("Pivot", pivotOf(entry), dragPivot, 0.5, gun);
  }

  function backdrop() {
    const badge = hullBadge();
    const picture = badge && pictureAround(session, badge);
    if (picture)
      return svg("g", { transform: `scale(${shrink()}) rotate(${badge.heading_deg - 90})` }, picture);
    const stud = svg(
      "pattern",
      { id: "outline-studs", width: STUD_MM, height: STUD_MM, patternUnits: "userSpaceOnUse" },
      svg("circle", { cx: 4, cy: 4, r: 2.4, fill: "#6aa870" }),
    );
    return svg(
      "g",
      {},
      stud,
      svg("rect", { x: -1000, y: -1000, width: 2000, height: 2000, fill: "url(#outline-studs)" }),
      entry.badge && badgeTiles(entry.badge),
    );
  }

  /** From its top to its foot: in the picture, a tall thing leans away from the lens. */
  function leanStuds() {
    const badge = hullBadge();
    const towardsLens = rotated(minus(session.draft.lens_mm.slice(0, 2), badge.at_mm), -badge.heading_deg);
    return times(towardsLens, (1 - shrink()) / STUD_MM);
  }

  function foot(box) {
    const [x, y] = drawn(leanStuds());
    return svg("rect", { class: "foot", ...box, transform: `scale(${shrink()}) translate(${x} ${y})` });
  }

  function draw() {
    const [x, y] = drawn(view.centre);
    const [left, top] = drawn([edgeOf(entry, 0, 1), edgeOf(entry, 1, 1)]);
    const [length, width] = times(entry.hull_studs, STUD_MM);
    const box = { x: left, y: top, width, height: length };
    stage.setAttribute("viewBox", [x - view.reach, y - view.reach, 2 * view.reach, 2 * view.reach].join(" "));
    const front = svg("text", { x, y: y - view.reach * 0.88, "font-size": view.reach * 0.11 }, "▲ front");
    patch(
      stage,
      backdrop(),
      hullBadge() && foot(box),
      svg("rect", { class: "body", ...box }),
      front,
      SIDES.map(sideHandle),
      entry.turret_badge && pivotHandle(),
    );
    patch(size, `${entry.hull_studs[0]} studs long, ${entry.hull_studs[1]} wide`);
    patch(
      buttons,
      entry.badge && button("Turn its front", () => edit(() => turnFront(entry)), { icon: "turn" }),
      entry.badge &&
        session.draft.has_camera &&
        button(entry.turret_badge ? "Change turret badge" : "Add a turret badge", chooseTurret),
      entry.turret_badge &&
        button(
          "Turn the gun's arrow",
          () => edit(() => (entry.turret_badge = turnedCode(entry.turret_badge))),
          { icon: "turn" },
        ),
    );
  }

  function edit(change) {
    change();
    reframe();
    onBadge();
  }

  function dragPivot(to) {
    isPivotAutomatic = false;
    movePivot(entry, to);
  }

  /** Each badge leans away from the lens by its own height. */
  function findPivot() {
    const [hull, turret] = [hullBadge(), findBadge(session.draft, entry.turret_badge)];
    if (!isPivotAutomatic || !hull || !turret) return;
    const lens = session.draft.lens_mm;
    const under = (badge, heightMm) => plus(lens, times(minus(badge.at_mm, lens), shrink(heightMm)));
    const apartMm = minus(under(turret, entry.turret_badge_height_mm), under(hull, entry.badge_height_mm ?? 0));
    movePivot(entry, times(rotated(apartMm, -hull.heading_deg), 1 / STUD_MM).map(Math.round));
  }

  function chooseTurret() {
    const hull = hullBadge();
    pickBadge(
      session,
      { team: entry.team, title: "Which badge is on the turret?", near: hull?.at_mm, except: entry.badge },
      (code) => {
        entry.turret_badge = code;
        entry.turret_badge_height_mm = code && rounded((entry.badge_height_mm ?? 0) + BRICK_MM);
        entry.turret_offset_studs = [0, 0];
        isPivotAutomatic = true;
        findPivot();
        drawHeights();
        reframe();
      },
    );
  }

  function drawHeights() {
    const ask = (key, label) => bricksAsk(key, label, inBricks((entry[key] ?? 44.8) - BADGE_MM));
    const asks = [
      ask("badge_height_mm", "Bricks from the table to its top"),
      entry.turret_badge && ask("turret_badge_height_mm", "Bricks to the turret's top"),
    ];
    const onChange = (bricks) => {
      for (const key of Object.keys(bricks)) entry[key] = rounded(fromBricks(bricks[key]) + BADGE_MM);
      findPivot();
      draw();
    };
    fill(heights, askForm(asks.filter(Boolean), {}, { onChange }).element);
  }

  reframe();
  drawHeights();
  const steps = entry.badge
    ? "Turn it until its front points up. If the outline does not fit, drag its dots"
    : "Drag the dots to its size";
  const dashes = hullBadge() ? " The dashed line is where it stands on the table." : "";
  const help = el("p", { class: "help" }, `${steps}: wheels count, wings and tails don't.${dashes}`);
  return el("div", { class: "stack" }, el("h3", {}, "Its outline"), help, stage, size, buttons, heights);
}
