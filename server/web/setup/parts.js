// Small pieces that several set-up pages use.

import { iconButton } from "../shared/buttons.js";
import { el, useStyles } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { capitalised } from "../shared/teams.js";

export const STUD_MM = 8;
export const PLATE_MM = 3.2;
export const BRICK_MM = 9.6;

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

export function useSetupStyles() {
  for (const name of ["setup", "camera", "army", "editor"]) useStyles(`/web/setup/${name}.css`);
}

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

export function field(label, input, kind = "") {
  return el("label", { class: ["field", kind] }, el("span", { class: "label" }, label), input);
}

/** A form that Enter submits. */
export function form(onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return el("form", { class: "stack", onsubmit }, children);
}
