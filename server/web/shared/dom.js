// Builds elements. Strings only ever become text, so a player's words can never become markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);
const handlerNames = new WeakMap();

/**
 * el("button", { class: "button", onclick }, "Go"). Attributes and children that are null, undefined or
 * false are left out, `class` may be a list, and `style` is an object.
 */
export function el(tag, attributes = {}, ...children) {
  const defaults = tag === "button" ? { type: "button" } : {};
  return build(document.createElement(tag), { ...defaults, ...attributes }, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS(SVG, tag), attributes, children);
}

/** Replace all the children of `parent`. */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodes(children));
  return parent;
}

/**
 * Make the children of `parent` look like `children`, keeping the elements that are already there, and
 * with them focus, scrolling, transitions and a tap in progress. `data-key` names an element across calls.
 * The new elements may be thrown away, so hold no references to them.
 */
export function patch(parent, ...children) {
  const spare = [...parent.childNodes];
  const wanted = nodes(children).map((fresh) => {
    const index = spare.findIndex((old) => isSameKind(old, fresh));
    return index < 0 ? fresh : update(spare.splice(index, 1)[0], fresh);
  });
  spare.forEach((old) => old.remove());
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
  return parent;
}

/** Load a style sheet, once. */
export function useStyles(href) {
  if (!document.querySelector(`link[href="${href}"]`))
    document.head.append(el("link", { rel: "stylesheet", href }));
}

function build(element, attributes, children) {
  element.append(...nodes(children));
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  const handlers = Object.keys(attributes).filter((name) => name.startsWith("on"));
  handlerNames.set(element, handlers);
  return element;
}

function setAttribute(element, name, value) {
  if (value === null || value === undefined) return;
  if (name.startsWith("on") || PROPERTIES.has(name)) element[name] = value;
  else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
  else if (name === "style")
    Object.entries(value).forEach(([key, css]) => element.style.setProperty(key, css));
  else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
  else if (value !== false) element.setAttribute(name, value === true ? "" : value);
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== null && child !== undefined && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

function isSameKind(old, fresh) {
  return old.nodeName === fresh.nodeName && old.dataset?.key === fresh.dataset?.key;
}

function update(old, fresh) {
  if (old === fresh) return old;
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes)
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.type === "range") old.value = fresh.value;
  for (const name of handlerNames.get(old) ?? []) old[name] = null;
  for (const name of handlerNames.get(fresh) ?? []) old[name] = fresh[name];
  handlerNames.set(old, handlerNames.get(fresh));
  return patch(old, [...fresh.childNodes]);
}
