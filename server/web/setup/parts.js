// Small pieces that several set-up pages use.

import { iconButton } from "../shared/buttons.js";
import { el, patch } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { browserMemory } from "../shared/memory.js";
import { capitalised } from "../shared/teams.js";

export const STUD_MM = 8;
export const PLATE_MM = 3.2;
export const BRICK_MM = 9.6;
const UNITS_MM = { cm: 10, inches: 25.4 };

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;
export const rounded = (value, places = 1) => Number(value.toFixed(places));
export const inBricks = (heightMm) => rounded(heightMm / BRICK_MM, 2);
export const fromBricks = (bricks) => rounded(Math.round(bricks * 3) * PLATE_MM);
export const bricksAsk = (key, label, bricks, minimum = 0.3) => ({
  key,
  label,
  type: "number",
  default: bricks,
  minimum,
  maximum: 50,
});

export function card(title, ...children) {
  return el("section", { class: "card stack" }, title && el("h3", {}, title), children);
}

export function numbered(number, words) {
  return el("span", { class: "row" }, el("span", { class: "step-mark", "aria-hidden": true }, number), words);
}

export function notice(words, kind = "", ...more) {
  const line = el(
    "div",
    { class: "row" },
    icon(kind === "good" ? "check" : "warning"),
    el("p", {}, capitalised(words)),
  );
  return el("div", { class: ["notice stack", kind] }, line, more);
}

export function chip(label, isOn, onclick, attributes = {}) {
  return el("button", { class: "chip", "aria-pressed": isOn, onclick, ...attributes }, label);
}

export function downloadLink(label, href) {
  return el("a", { class: "button", href, download: "" }, label);
}

/** Minus and plus round a few words. */
export function lessOrMore(label, words, change, { canLess = true, canMore = true } = {}) {
  const less = iconButton("minus", `Fewer ${label}`, () => change(-1), { disabled: !canLess });
  return el(
    "div",
    { class: "row" },
    less,
    el("span", { class: "how-many" }, words),
    iconButton("plus", `More ${label}`, () => change(1), { disabled: !canMore }),
  );
}

const lengthUnit = () => browserMemory.get("length unit", navigator.language === "en-US" ? "inches" : "cm");

export function sizeWords(sizeMm) {
  return `${sizeMm.map((side) => Math.round(side / UNITS_MM[lengthUnit()])).join(" × ")} ${lengthUnit()}`;
}

/**
 * Boxes for lengths in cm or inches, inside a form. `given` maps each label to millimetres or null.
 * Returns { element, millimetres(), words(), focus() }.
 */
export function lengthFields(given) {
  let unit = lengthUnit();
  const shown = (lengthMm) => (lengthMm ? rounded(lengthMm / UNITS_MM[unit]) : "");
  const number = {
    type: "text",
    inputmode: "decimal",
    required: true,
    pattern: "\\s*\\d*[.,]?\\d+\\s*",
    title: "A number, such as 85",
  };
  const inputs = Object.values(given).map((lengthMm) => el("input", { ...number, value: shown(lengthMm) }));
  const millimetres = () => inputs.map((input) => Number(input.value.replace(",", ".")) * UNITS_MM[unit]);
  const units = el("div", { class: "row", role: "group", "aria-label": "Unit" });

  function choose(name) {
    // What was just typed is meant in the new unit; what was already there is converted.
    const untouched = Object.values(given).map(
      (lengthMm, index) => inputs[index].value === String(shown(lengthMm)),
    );
    browserMemory.set("length unit", (unit = name));
    Object.values(given).forEach(
      (lengthMm, index) => untouched[index] && (inputs[index].value = shown(lengthMm)),
    );
    drawUnits();
  }

  const drawUnits = () =>
    patch(
      units,
      Object.keys(UNITS_MM).map((name) => chip(name, name === unit, () => choose(name))),
    );
  const field = (label, index) =>
    el("label", { class: "field" }, el("span", { class: "label" }, label), inputs[index]);
  drawUnits();
  return {
    element: el("div", { class: "lengths" }, Object.keys(given).map(field), units),
    millimetres,
    words: () => inputs.map((input) => `${input.value.trim()} ${unit}`),
  };
}

/** A form that Enter submits. */
export function form(onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return el("form", { class: "stack", onsubmit }, children);
}
