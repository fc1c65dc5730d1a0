// One control for each plain type of `Ask`. Each takes (ask, value, set, context) and returns an element.

import { createMap } from "../map/map.js";
import { pin } from "../map/drawing.js";
import { iconButton } from "./buttons.js";
import { el, fill, patch, svg } from "./dom.js";
import { teamTag } from "./teams.js";

const MOST_CHIPS = 16;

function numberInput(ask, value, set, label) {
  return el("input", {
    type: "number",
    // The phone's number pad has no minus sign.
    inputmode: (ask.minimum ?? -1) < 0 ? null : ask.type === "whole" ? "numeric" : "decimal",
    step: ask.type === "whole" ? 1 : "any",
    min: ask.minimum,
    max: ask.maximum,
    value: value ?? "",
    "aria-label": label,
    oninput: ({ target }) => set(target.value === "" ? null : Number(target.value)),
  });
}

function stepper(ask, value, set, label = ask.label) {
  const input = numberInput(ask, value, set, label);
  const step = (by) => {
    const next = Number((Number(input.value) + by).toFixed(6));
    input.value = Math.min(Math.max(next, ask.minimum ?? -Infinity), ask.maximum ?? Infinity);
    set(Number(input.value));
  };
  const less = iconButton("minus", `${label}: less`, () => step(-1));
  return el(
    "div",
    { class: "stepper" },
    less,
    input,
    iconButton("plus", `${label}: more`, () => step(1)),
  );
}

function number(ask, value, set) {
  return stepper(ask, value, set);
}

function text(ask, value, set) {
  return el("input", {
    type: "text",
    value: value ?? "",
    "aria-label": ask.label,
    oninput: ({ target }) => set(target.value),
  });
}

function bool(ask, value, set) {
  const input = el("input", {
    type: "checkbox",
    role: "switch",
    checked: value,
    onchange: () => set(input.checked),
  });
  return el("label", { class: "switch" }, el("span", { class: "label" }, ask.label), input);
}

/** Toggle buttons. `toggle(value)` changes what `isOn(value)` says. */
function chips(label, choices, isOn, toggle) {
  const element = el("div", { class: "chips", role: "group", "aria-label": label });
  const draw = () => patch(element, choices.map(chip));

  function chip({ value, label: words, icon }) {
    const onclick = () => {
      toggle(value);
      draw();
    };
    const picture = icon && el("span", { class: "emoji", "aria-hidden": true }, icon);
    return el("button", { class: "chip", "aria-pressed": isOn(value), onclick }, picture, words);
  }

  return draw();
}

function choice(ask, value, set) {
  if (ask.choices.length <= MOST_CHIPS) {
    return chips(
      ask.label,
      ask.choices,
      (each) => each === value,
      (each) => set((value = each)),
    );
  }
  const options = ask.choices.map((each) => el("option", { value: each.value }, each.label));
  return el(
    "select",
    { value: value ?? "", "aria-label": ask.label, onchange: ({ target }) => set(target.value) },
    options,
  );
}

function candidates(ask, context) {
  return ask.choices?.length
    ? ask.choices
    : (context.units ?? []).map((name) => ({ value: name, label: name }));
}

function unit(ask, value, set, context) {
  return choice({ ...ask, choices: candidates(ask, context) }, value, set);
}

function units(ask, value, set, context) {
  const toggled = (name) =>
    value.includes(name) ? value.filter((other) => other !== name) : [...value, name];
  return chips(
    ask.label,
    candidates(ask, context),
    (name) => value.includes(name),
    (name) => set((value = toggled(name))),
  );
}

function byTeam(ask, value, set, { teams = [] }) {
  const numbers = new Map(Object.entries(value ?? {}));
  const row = (team) => {
    const change = (amount) => {
      if (amount === null) numbers.delete(team);
      else numbers.set(team, amount);
      set(Object.fromEntries(numbers));
    };
    return el(
      "div",
      { class: "row spread" },
      teamTag(team, teams),
      stepper(ask, numbers.get(team), change, `${ask.label}, ${team}`),
    );
  };
  return el("div", { class: "stack" }, teams.map(row));
}

function chart(ask, value, set) {
  let cells = value ?? {};
  const cell = (row, column) => {
    const change = (amount) => {
      cells = { ...cells, [row.value]: { ...cells[row.value], [column.value]: amount } };
      set(cells);
    };
    return el(
      "td",
      {},
      numberInput(ask, cells[row.value]?.[column.value], change, `${row.label}, ${column.label}`),
    );
  };
  const line = (row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, row.label),
      ask.columns.map((column) => cell(row, column)),
    );
  const head = el(
    "tr",
    {},
    el("td"),
    ask.columns.map((column) => el("th", { scope: "col" }, column.label)),
  );
  const table = el(
    "table",
    { "aria-label": ask.label },
    el("thead", {}, head),
    el("tbody", {}, ask.rows.map(line)),
  );
  return el("div", { class: "chart" }, table);
}

function heading(ask, value, set) {
  const arrow = el("span", { class: "heading-arrow", "aria-hidden": true }, "➜");
  const point = (degrees) => arrow.style.setProperty("transform", `rotate(${-degrees}deg)`);
  const oninput = ({ target }) => {
    point(target.valueAsNumber);
    set(target.valueAsNumber);
  };
  point(value ?? 0);
  const slider = el("input", {
    type: "range",
    min: 0,
    max: 355,
    step: 5,
    value: value ?? 0,
    "aria-label": ask.label,
    oninput,
  });
  return el("div", { class: "row" }, slider, arrow);
}

function place(ask, value, set, { table, teams = [] }) {
  const mark = (spot) => fill(map.layer("top"), pin(spot, svg("circle", { class: "spot", r: 8 })));
  const onTap = (spot) => {
    mark(spot);
    set({ x_mm: spot[0], y_mm: spot[1] });
  };
  const map = createMap({ label: ask.label, onTap });
  map.setTable(table, { teams });
  if (value) mark([value.x_mm, value.y_mm]);
  return map.element;
}

export const FIELDS = {
  number,
  whole: number,
  text,
  bool,
  choice,
  unit,
  target: unit,
  units,
  "by-team": byTeam,
  chart,
  heading,
  place,
};
