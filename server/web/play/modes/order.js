// An offer being filled in, ask by ask: on the map where it can be, and otherwise in a form.

import { linePath, pin } from "../../map/drawing.js";
import { distance, headingDeg, placeAt, plus, rotated, spotOf } from "../../map/geometry.js";
import { drawIntended } from "../../map/units.js";
import { button } from "../../shared/buttons.js";
import { el, svg } from "../../shared/dom.js";
import { formSheet, isAsked } from "../../shared/form.js";
import { offerFace } from "../offers.js";
import { panelHead, strip, unitChip } from "../parts.js";
import { listed } from "../words.js";

const HINTS = {
  place: "Tap the spot on the map.",
  heading: "Tap the map to point the way.",
  target: "Tap a unit.",
  unit: "Tap a unit.",
  units: "Tap the units.",
};
const ARROW_PX = 90;

export const orderMode = (play, offer, options) => new Order(play, offer, options);

class Order {
  constructor(play, offer, { team, to }) {
    Object.assign(this, { play, offer, team, before: play.mode, step: 0, hovered: null });
    this.answers = to ? { [offer.asks[0].key]: to } : {};
  }

  get name() {
    return `order ${this.offer.label} ${this.step}`;
  }

  get asks() {
    return this.offer.asks.filter((ask) => isAsked(ask, { ...this.offer.command.values, ...this.answers }));
  }

  get ask() {
    return this.asks[this.step];
  }

  get unit() {
    return this.play.state.units[this.offer.command.unit];
  }

  get isPointing() {
    return this.ask?.type === "place" || this.ask?.type === "heading";
  }

  /** The answer to this step, or else what the mouse is over. */
  get shownAnswer() {
    return this.answers[this.ask?.key] ?? this.hovered;
  }

  get origin() {
    const place = this.command().to ?? this.unit?.pose;
    return place ? spotOf(place) : this.play.state.table.size_mm.map((length) => length / 2);
  }

  /** A heading's overlay swings about, so the map stays as it is. */
  get keepsFraming() {
    return Boolean(this.unit) && this.ask.type === "heading";
  }

  /** Other units may be anywhere on the table. */
  subject() {
    const companions = this.asks
      .filter((ask) => ask.type === "units")
      .flatMap((ask) => this.answers[ask.key] ?? []);
    return this.unit && !this.ask.type.startsWith("unit") ? [...companions, this.unit.name] : null;
  }

  get wantsPointer() {
    return this.isPointing && (() => this.origin);
  }

  /** Go to the next ask that the map answers, by way of a form for any before it. */
  start() {
    const { play, offer } = this;
    const rest = offer.asks.slice(this.ask ? offer.asks.indexOf(this.ask) : offer.asks.length);
    const mapAskAt = rest.findIndex(
      (ask) => ask.type in HINTS && (ask === this.ask || this.asks.includes(ask)),
    );
    if (mapAskAt === 0) return play.enter(this);
    const formAsks = mapAskAt < 0 ? rest : rest.slice(0, mapAskAt);
    const submit = (values) => {
      Object.assign(this.answers, values);
      if (mapAskAt < 0) return this.send();
      this.step += this.asks.filter((ask) => formAsks.includes(ask)).length;
      return this.ask ? this.start() : this.send();
    };
    const label = mapAskAt < 0 ? ["OK", offer.price].filter(Boolean).join(" · ") : "Next";
    return formSheet(offer.label, formAsks, submit, {
      given: { ...offer.command.values, ...this.answers },
      context: play.formContext,
      label,
    });
  }

  command() {
    const command = { ...this.offer.command, values: { ...this.offer.command.values } };
    for (const ask of this.asks) {
      const answer = ask === this.ask ? this.shownAnswer : this.answers[ask.key];
      if (answer === null || answer === undefined) continue;
      if (ask.type === "place") command.to = answer;
      else if (ask.type === "target") command.target = answer;
      else command.values[ask.key] = answer;
    }
    return command;
  }

  async send() {
    const isAccepted = await this.play.send.act(this.command(), this.team);
    if (isAccepted && this.play.mode === this) this.play.enter(this.before);
    if (isAccepted) this.play.mode.refresh?.();
    return isAccepted;
  }

  next() {
    if (this.step === this.asks.length - 1) return this.send();
    const following = Object.assign(new Order(this.play, this.offer, this), {
      before: this.before,
      answers: { ...this.answers },
      step: this.step + 1,
    });
    return following.start();
  }

  back() {
    this.play.enter(this.before);
    this.play.mode.refresh?.();
  }

  /** With a camera, the player may have moved the real piece meanwhile. */
  refresh() {
    if (this.play.game.provisional.includes(this.offer.command.unit)) this.back();
  }

  answer(value) {
    this.answers[this.ask.key] = value;
    this.play.changed();
  }

  pointedAt(spot) {
    return this.ask.type === "place" ? placeAt(spot) : Math.round(headingDeg(this.origin, spot) + 360) % 360;
  }

  tap(spot, touch) {
    if (this.isPointing) this.answer(this.pointedAt(spot));
    else this.play.board.pickAt(spot, touch, (unit) => this.pick(unit));
  }

  hover(spot) {
    if (!this.isPointing || this.ask.key in this.answers) return;
    this.hovered = this.pointedAt(spot);
    this.play.changed();
  }

  /** Drag the unit or its preview to choose; a drag elsewhere pans. */
  drag(spot, { slopMm }) {
    const handles = [
      this.origin,
      this.unit?.pose && spotOf(this.unit.pose),
      this.ask.type === "heading" && this.arrowTip(),
    ];
    const isHeld = handles.some((handle) => handle && distance(handle, spot) < slopMm * 1.5);
    return this.isPointing && isHeld ? { move: (to) => this.answer(this.pointedAt(to)) } : null;
  }

  pick(unit) {
    const { type, key, maximum } = this.ask;

    if (!this.candidates().some(({ name }) => name === unit.name)) return null;
    if (type !== "units") return this.answer(unit.name);
    const names = this.chosenNames();
    const toggled = names.includes(unit.name)
      ? names.filter((name) => name !== unit.name)
      : [...names, unit.name];
    this.answers[key] = toggled.slice(-(maximum ?? toggled.length));
    return this.play.changed();
  }

  candidates() {
    const { units, state } = this.play;
    if (this.isPointing) return [];
    if (this.ask.choices.length)
      return this.ask.choices.map((choice) => state.units[choice.value]).filter(Boolean);
    const others = units.filter((unit) => unit.alive && unit.pose && unit.name !== this.unit?.name);
    const judged = this.ask.type === "target" ? (this.play.look?.overlay.verdicts ?? []) : [];
    return [...new Set([...judged.map(({ target }) => state.units[target]).filter(Boolean), ...others])];
  }

  chosenNames() {
    return this.isPointing ? [] : [this.answers[this.ask.key] ?? []].flat();
  }

  isAnswered() {
    const { type, key, minimum } = this.ask;
    return type === "units" ? this.chosenNames().length >= (minimum ?? 1) : key in this.answers;
  }

  marks({ name }) {
    const isCandidate = this.ask.choices.some((choice) => choice.value === name);
    return [
      name === this.unit?.name && "selected",
      this.chosenNames().includes(name) && (this.ask.type === "target" ? "aimed-at" : "selected"),
      isCandidate && "candidate",
    ];
  }

  arrowTip() {
    const degrees = this.shownAnswer ?? this.ask.default ?? this.unit?.pose?.heading_deg ?? 0;
    return plus(this.origin, rotated([ARROW_PX * this.play.board.map.mmPerPx, 0], degrees));
  }

  drawing() {
    const { to } = this.command();

    const isMove = this.unit && this.play.look?.overlay.shapes.some((shape) => shape.style === "path");
    const preview =
      to &&
      (isMove
        ? drawIntended(this.unit, to, this.play.teams)
        : pin(spotOf(to), svg("circle", { class: "spot", r: 6 })));
    if (this.ask.type !== "heading") return preview;
    const shaft = svg("path", { class: "pointer", d: linePath([this.origin, this.arrowTip()]) });
    return [preview, shaft, pin(this.arrowTip(), svg("circle", { class: "spot", r: 10 }))];
  }

  panel() {
    const { play, offer, ask } = this;
    const isLast = this.step === this.asks.length - 1;
    const refused = isLast && this.isAnswered() && play.look?.refused;
    const words = this.isAnswered() || this.hovered !== null ? play.look?.overlay.words : "";
    const chip = (unit) =>
      unitChip(unit, play.teams, () => this.pick(unit), {
        "aria-pressed": this.chosenNames().includes(unit.name),
        "data-repeats": true,
        kind: ask.type === "target" && (play.canHit(unit.name) ? "can-hit" : "cannot-hit"),
      });
    return [
      panelHead(offer.label, ask.help || HINTS[ask.type], () => this.back()),
      !this.isPointing && strip("Candidates", this.candidates().map(chip)),
      el(
        "p",
        { class: ["notice verdict", refused ? "bad" : this.isAnswered() && words && "good"], role: "status" },
        refused?.words || words || (this.isAnswered() && listed(this.chosenNames())) || ask.label,
      ),
      this.confirmButton(isLast, refused),
    ];
  }

  confirmButton(isLast, refused) {
    const disabled = !this.isAnswered() || Boolean(refused && !refused.may_overrule);
    if (!isLast) return button("Next", () => this.next(), { kind: "primary confirm", disabled });
    if (refused?.may_overrule) return button("Overrule…", () => this.send(), { kind: "confirm" });
    return el(
      "button",
      { class: "button go offer confirm", disabled, onclick: () => this.send() },
      offerFace(this.offer),
    );
  }
}
