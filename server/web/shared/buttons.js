import { el } from "./dom.js";
import { icon } from "./icons.js";

/** `kind` is any of "primary", "go", "danger", "quiet" and "wide". */
export function button(label, onclick, { kind = "", icon: name, ...attributes } = {}) {
  return el(
    "button",
    { class: ["button", kind], onclick, ...attributes },
    name && icon(name),
    el("span", {}, label),
  );
}

export function iconButton(name, label, onclick, { kind = "", ...attributes } = {}) {
  const named = { "aria-label": label, title: label, "data-key": name };
  return el("button", { class: ["button square", kind], onclick, ...named, ...attributes }, icon(name));
}
