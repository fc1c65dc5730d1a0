// The map as the play screen uses it: what is drawn on it, and where taps and drags go.

import { caption, linePath, pin } from "../map/drawing.js";
import { gapToUnit, placeAt, spotOf } from "../map/geometry.js";
import { createMap } from "../map/map.js";
import { drawIntended, hasHealth, isOnMap, shortNumber } from "../map/units.js";

import { patch, svg } from "../shared/dom.js";
import { Camerawork } from "./camerawork.js";
import { neighboursMode } from "./modes/neighbours.js";

import { moveOffer } from "./offers.js";
import { drawAreas, drawLines, drawPathLabels, stripes } from "./shading.js";

const TOO_CLOSE_TO_CALL_PX = 5;
const GRAB_PX = 17;
const HARM_MS = 2200;

export class Board {
  constructor(play) {
    this.play = play;
    this.carried = null; // { name, spot } while a piece is dragged
    this.map = createMap({
      hasTurnButton: false,
      onTap: (spot, touch) => this.tap(spot, touch),
      onDrag: (spot, touch) => (play.mode.drag ? play.mode.drag(spot, touch) : this.carry(spot)),
      onHover: (spot) => play.mode.hover?.(spot),
      onTurn: (degrees) => this.camerawork.rememberTurn(degrees),
      onResize: () => this.camerawork.faceThePlayer(),
    });
    this.camerawork = new Camerawork(play, this.map);
    this.element = this.map.element;
    this.marks = svg("g");
    this.harm = svg("g");
    this.map.layer("top").append(stripes(), this.marks, this.harm);
  }

  get shapes() {
    return [...(this.play.look?.overlay.shapes ?? []), ...(this.play.mode.shapes?.() ?? [])];
  }

  render() {
    const { play, map } = this;
    const { table, teams, units } = play.shownState;
    const isLive = !play.mode.state;
    // While a spot is wanted, Tab goes straight from the map to the dock.
    const isPicking = play.mode.pick && !play.mode.wantsPointer;
    const { picture } = play.view.camera;
    map.setTable(table, { teams, terrains: play.about?.terrains });
    map.setPicture(picture && isLive && play.showsPicture ? `/api/picture.jpg?v=${picture}` : null);
    map.setUnits(Object.values(units), {
      teams,
      marks: (unit) => this.marksOf(unit),
      onPress: isPicking && ((unit) => play.mode.pick(unit)),
    });
    map.element.classList.toggle("refused", Boolean(play.look?.refused));
    map.element.classList.toggle(
      "shaded",
      this.shapes.some((shape) => shape.rings_mm?.length),
    );
    patch(map.layer("shading"), drawAreas(this.shapes));
    patch(map.layer("lines"), drawLines(this.shapes));
    patch(
      this.marks,
      isLive && play.game.ghosts.map((ghost) => this.drawBelonging(ghost)),
      play.mode.drawing?.(),
      this.drawCarried(),
      drawPathLabels(this.shapes),
    );
    if (!this.carried) this.camerawork.follow();
  }

  /** Float each change of health over its unit. */
  showHarm(before, now) {
    for (const unit of Object.values(now.units)) {
      const was = before.units[unit.name];
      const pose = unit.pose ?? was?.pose;
      const change = was && hasHealth(unit) ? unit.health - was.health : 0;
      const hasDied = was?.alive && !unit.alive;
      if (!pose || !(change || hasDied)) continue;
      const words = hasDied ? "💥" : `${change > 0 ? "+" : "−"}${shortNumber(Math.abs(change))}`;
      const floater = pin(
        spotOf(pose),
        svg("g", { class: ["harm", change > 0 && "healed"] }, caption(words)),
      );
      this.harm.append(floater);
      setTimeout(() => floater.remove(), HARM_MS);
    }
  }

  /** The units that a finger may have meant: the nearest, and any that are all but as near. */
  unitsAt(spot, slopMm, isCandidate = () => true) {
    // A figure beside or on a hull wins over the hull, which is easy to tap elsewhere.
    const gapOf = (unit) => gapToUnit(spot, unit) + (unit.hull_mm ? slopMm / 2 : 0);
    const near = this.play.units.filter(
      (unit) => isOnMap(unit) && isCandidate(unit) && gapOf(unit) <= slopMm,
    );
    const nearestMm = Math.min(...near.map(gapOf));
    return near.filter((unit) => gapOf(unit) <= nearestMm + TOO_CLOSE_TO_CALL_PX * this.map.mmPerPx);
  }

  /** Give the tapped unit to `pick`, asking which if need be. Returns whether there was one. */
  pickAt(spot, { slopMm }, pick) {
    const units = this.unitsAt(spot, slopMm);
    if (units.length === 1) pick(units[0]);
    if (units.length > 1) this.play.enter(neighboursMode(this.play, units, pick));
    return units.length > 0;
  }

  close() {
    this.map.close();
  }

  tap(spot, touch) {
    const { mode } = this.play;
    if (mode.tap) mode.tap(spot, touch);
    else if (mode.pick) this.pickAt(spot, touch, mode.pick);
  }

  marksOf(unit) {
    const { game, mode } = this.play;
    const isAskedAbout = game.questions.some((question) => question.unit === unit.name);
    const isInTheNews = game.events[game.events.length - 1]?.calls.some((call) => call.unit === unit.name);
    const live = mode.state
      ? []
      : [
          isInTheNews && "named",
          this.play.canHit(unit.name) && "can-hit",
          game.ghosts.some((ghost) => ghost.unit === unit.name && ghost.seen) && "misplaced",
          game.unseen.includes(unit.name) && "unseen",
          isAskedAbout && "named candidate",
        ];
    return [...live, ...(mode.marks?.(unit) ?? []), this.carried?.name === unit.name && "faded"].filter(
      Boolean,
    );
  }

  /** The unit itself, drawn pale, is the ghost. */
  drawBelonging({ unit: name, belongs, seen }) {
    const wayBack =
      belongs && seen && svg("path", { class: "way-back", d: linePath([spotOf(seen), spotOf(belongs)]) });
    const stray =
      seen && pin(spotOf(seen), svg("circle", { class: "stray", r: 11 }), caption(belongs ? "!" : "✕"));
    const beacon = belongs && pin(spotOf(belongs), svg("circle", { class: "beacon", r: 20 }));
    return svg("g", { "data-key": name, "data-ghost": name }, wayBack, stray, beacon);
  }

  drawCarried() {
    if (!this.carried) return null;
    const { name, spot } = this.carried;
    return drawIntended(this.play.state.units[name], placeAt(spot), this.play.teams);
  }

  /** Drag a piece of one's own. Anywhere else, the drag pans. */
  carry(start) {
    const { play } = this;
    const [unit] = this.unitsAt(start, GRAB_PX * this.map.mmPerPx, (each) =>
      play.connection.mayActFor(each.team),
    );
    if (!unit || !play.mode.allowsCarrying) return null;
    const offset = unit.hull_mm ? [unit.pose.x_mm - start[0], unit.pose.y_mm - start[1]] : [0, 0];
    const move = ([x, y]) => {
      this.carried = { name: unit.name, spot: [x + offset[0], y + offset[1]] };
      const offer = play.looker.wanted?.command.unit === unit.name && moveOffer(play.look);
      const command = offer
        ? { ...offer.command, to: placeAt(this.carried.spot) }
        : { action: "", unit: unit.name };
      // A provisional move is read afresh from its start, which a preview from here would belie.
      play.looker.ask(play.game.provisional.includes(unit.name) ? null : command, play.game.version);
      play.render();
    };
    const cancel = () => {
      this.carried = null;
      play.changed();
    };
    const end = () => play.send.drag(unit.name, placeAt(this.carried.spot)).finally(cancel);
    return { move, end, cancel };
  }
}
