// One ask of an order that is pointed out on the table: a place or a heading.

import { linePath, pin } from "../../map/drawing.js";
import { distance, headingDeg, placeAt, plus, rotated, spotOf, times } from "../../map/geometry.js";
import { drawIntended } from "../../map/units.js";
import { svg } from "../../shared/dom.js";

const ARROW_PX = 90;
const HANDLE_FINGERS = 1.5;

export function pointingMode(order, ask) {
  const { play } = order;
  const isHeading = ask.type === "heading";
  const isAnswered = () => ask.key in order.answers;
  const companions = order.offer.asks.flatMap(
    ({ type, key }) => (type === "units" && order.answers[key]) || [],
  );
  let hovered = null;

  const command = () => order.command({ [ask.key]: hovered });

  function origin() {
    const place = command().to ?? order.unit?.pose;
    return place ? spotOf(place) : times(play.state.table.size_mm, 0.5);
  }

  function valueAt(spot) {
    return isHeading ? Math.round(headingDeg(origin(), spot) + 360) % 360 : placeAt(spot);
  }

  function arrowTip() {
    const degrees = order.answers[ask.key] ?? hovered ?? ask.default ?? order.unit?.pose?.heading_deg ?? 0;
    return plus(origin(), rotated([ARROW_PX * play.board.map.mmPerPx, 0], degrees));
  }

  function point(spot) {
    order.answer(ask, valueAt(spot));
  }

  function hover(spot) {
    if (isAnswered()) return;
    hovered = valueAt(spot);
    play.changed();
  }

  /** Drag the unit, its pale copy or the arrow's tip to choose; a drag elsewhere pans. */
  function drag(spot, { slopMm }) {
    const handles = [origin(), order.unit?.pose && spotOf(order.unit.pose), isHeading && arrowTip()];
    const isHeld = handles.some((handle) => handle && distance(handle, spot) < slopMm * HANDLE_FINGERS);
    return isHeld ? { move: point } : null;
  }

  function drawPlace(to) {
    const isMove = order.unit && play.look?.overlay.shapes.some((shape) => shape.style === "path");
    return isMove ? drawIntended(order.unit, to, play.teams) : dot(spotOf(to), 6);
  }

  function drawArrow() {
    return [svg("path", { class: "pointer", d: linePath([origin(), arrowTip()]) }), dot(arrowTip(), 10)];
  }

  function panel() {
    const words = (isAnswered() || hovered !== null) && play.look?.overlay.words;
    return order.panel(ask, { isAnswered: isAnswered(), words });
  }

  return {
    command,
    hover,
    drag,
    panel,
    tap: point,
    wantsPointer: origin,
    keepsFraming: isHeading, // its overlay swings about
    subject: () => order.unit && [...companions, order.unit.name],
    marks: ({ name }) => [(name === order.unit?.name || companions.includes(name)) && "selected"],
    drawing: () => [command().to && drawPlace(command().to), isHeading && drawArrow()],
  };
}

function dot(spot, radiusPx) {
  return pin(spot, svg("circle", { class: "spot", r: radiusPx }));
}
