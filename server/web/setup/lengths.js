// Lengths as a family measures them: in cm or in inches, whichever they chose last.

import { el, patch } from "../shared/dom.js";
import { browserMemory } from "../shared/memory.js";
import { chip, field, rounded } from "./parts.js";

const UNITS_MM = { cm: 10, inches: 25.4 };
const TYPED_UNITS = { cm: /cm\s*$/i, inches: /(in|inch|inches|["”])\s*$/i };
const LENGTH_BOX = {
  type: "text",
  inputmode: "decimal",
  required: true,
  pattern: '\\s*\\d*[.,]?\\d+\\s*([cC][mM]|[iI][nN](ch|ches)?|"|”)?\\s*',
  title: "A number of cm or inches, such as 85",
};

const lengthUnit = () => browserMemory.get("length unit", navigator.language === "en-US" ? "inches" : "cm");

export const preferUnit = (unit) => browserMemory.set("length unit", unit);

export function sizeWords(sizeMm) {
  return `${sizeMm.map((side) => Math.round(side / UNITS_MM[lengthUnit()])).join(" × ")} ${lengthUnit()}`;
}

/**
 * Boxes for lengths, inside a form. `given` maps each label to millimetres or null.
 * Returns { element, millimetres(), words() }.
 */
export function lengthFields(given) {
  let unit = lengthUnit();
  const units = el("div", { class: "row", role: "group", "aria-label": "Unit" });
  const shown = (lengthMm) => (lengthMm ? String(rounded(lengthMm / UNITS_MM[unit])) : "");
  const boxes = Object.entries(given).map(([label, lengthMm]) => ({
    label,
    lengthMm,
    input: el("input", { ...LENGTH_BOX, value: shown(lengthMm), oninput: followTypedUnit }),
  }));
  const numbers = () => boxes.map(({ input }) => parseFloat(input.value.replace(",", ".")));

  function followTypedUnit({ target }) {
    const typed = Object.keys(TYPED_UNITS).find((name) => TYPED_UNITS[name].test(target.value));
    if (typed) choose(typed);
  }

  // What was just typed is meant in the new unit; what was already there is converted.
  function choose(name) {
    const untouched = boxes.filter(({ input, lengthMm }) => input.value === shown(lengthMm));
    preferUnit((unit = name));
    for (const { input, lengthMm } of untouched) input.value = shown(lengthMm);
    drawUnits();
  }

  function drawUnits() {
    const unitChip = (name) => chip(name, name === unit, () => choose(name));
    patch(units, Object.keys(UNITS_MM).map(unitChip));
  }

  drawUnits();
  const fields = boxes.map(({ label, input }) => field(label, input));
  return {
    element: el("div", { class: "lengths" }, fields, units),
    millimetres: () => numbers().map((number) => number * UNITS_MM[unit]),
    words: () => numbers().map((number) => `${number} ${unit}`),
  };
}
