// The "Change" tool: one chosen thing, its handles on the map, and its panel.

import { pin, ringsPath } from "../../map/drawing.js";
import { distance, minus, plus, rotated, times } from "../../map/geometry.js";
import { button, iconButton } from "../../shared/buttons.js";
import { el, svg } from "../../shared/dom.js";
import { askForm } from "../../shared/form.js";
import { bricksAsk, fromBricks, inBricks, STUD_MM } from "../parts.js";
import {
  gapTo,
  hasArea,
  heightAt,
  KINDS,
  onTable,
  removed,
  replaced,
  sideMiddles,
  snapped,
  thingsAt,
  transformed,
  turned,
  withCornerAt,
} from "./shapes.js";

const TURN_DEG = 15;
const NUDGES = [
  ["left", [-1, 0]],
  ["up", [0, 1]],
  ["down", [0, -1]],
  ["right", [1, 0]],
];
const SQUARE = { key: "square", label: "Keep its corners square", type: "bool" };

export class Selection {
  constructor(editor) {
    Object.assign(this, { editor, list: null, id: null, held: null, keepSquare: true });
  }

  get thing() {
    return this.editor.table[this.list]?.find((thing) => thing.id === this.id);
  }

  get isOutlined() {
    return this.list === "walls" || this.list === "areas";
  }

  choose(found) {
    Object.assign(this, { list: found?.list, id: found?.thing.id, held: null });
  }

  /** Its corners and, where corners may be added, the middles of its sides. */
  get handles() {
    if (!this.thing || this.list === "items") return [];
    const spots = KINDS[this.list].spots(this.thing);
    const middles = this.isOutlined && !this.keepSquare ? sideMiddles(spots) : [];
    return [
      ...spots.map((spot, index) => ({ spot, index })),
      ...middles.map((spot, index) => ({ spot, index: index + 1, isNew: true })),
    ];
  }

  handleAt(spot, reachMm) {
    const near = this.handles.filter((handle) => distance(handle.spot, spot) <= reachMm);
    return near.sort((a, b) => distance(a.spot, spot) - distance(b.spot, spot))[0];
  }

  withThing(thing) {
    const { table } = this.editor;
    const grounded = (key) => ({
      [key]: { ...thing[key], z_mm: heightAt(table, [thing[key].x_mm, thing[key].y_mm]) },
    });
    return replaced(
      table,
      this.list,
      Object.assign({}, thing, ...["at", "foot", "top"].filter((key) => thing[key]).map(grounded)),
    );
  }

  withHandleAt({ index, isNew }, spot) {
    const to = onTable(this.isOutlined ? snapped(spot) : spot, this.editor.table);
    const ring = KINDS[this.list].spots(this.thing);
    const spots = isNew
      ? [...ring.slice(0, index), to, ...ring.slice(index)]
      : withCornerAt(ring, index, to, this.keepSquare);
    return this.isOutlined && !hasArea(spots)
      ? this.editor.table
      : this.withThing(KINDS[this.list].moved(this.thing, spots));
  }

  shifted(by) {
    return this.withThing(transformed(this.list, this.thing, (spot) => plus(spot, by)));
  }

  /** A corner can be tapped and then put down with a second tap. Tapping again reaches what lies underneath. */
  tap(spot, slopMm) {
    const { held, editor } = this;
    this.held = held ? null : this.handleAt(spot, slopMm / 2);
    if (held) return editor.commit(this.withHandleAt(held, spot));
    if (this.held) return editor.drawMap();
    const found = thingsAt(editor.table, spot, slopMm);
    const stacked = found.filter(({ gap }) => gap <= found[0].gap);
    this.choose(stacked[(stacked.findIndex(({ thing }) => thing.id === this.id) + 1) % stacked.length]);
    return editor.draw();
  }

  /** What a drag that starts here does: a function from where it has got to, to a table. */
  drag(from, slopMm) {
    this.held = null;
    const isInside = this.thing && gapTo(from, this.list, this.thing) <= (this.isOutlined ? 0 : slopMm);
    const handle = this.handleAt(from, isInside ? slopMm / 2 : slopMm);
    if (handle) return (to) => this.withHandleAt(handle, to);
    return isInside ? (to) => this.shifted(snapped(minus(onTable(to, this.editor.table), from))) : null;
  }

  marks(table) {
    const thing = table[this.list]?.find((each) => each.id === this.id);
    if (!thing) return null;
    const spots = KINDS[this.list].spots(thing);
    const dot = (spot, kind, r) => pin(spot, svg("circle", { class: kind, r }));
    if (this.list === "items") return dot(spots[0], "chosen", 16);
    const middles = this.isOutlined && !this.keepSquare ? sideMiddles(spots) : [];
    const outline = svg("path", { class: "chosen", d: ringsPath([spots]) });
    return [
      outline,
      middles.map((spot) => dot(spot, "spot", 4)),
      spots.map((spot) => dot(spot, "spot", 6)),
      this.held && dot(this.held.spot, "chosen", 14),
    ];
  }

  panel() {
    const { editor, thing, list } = this;
    const nudge = ([name, way]) => {
      const move = () =>
        editor.commit(
          this.shifted(rotated(times(way, STUD_MM), -editor.map.viewport.turnDeg).map(Math.round)),
        );
      return iconButton("back", `Move it ${name}`, move, { kind: `nudge-${name}` });
    };
    const turn = iconButton("turn", "Turn it a little", () =>
      editor.commit(this.withThing(turned(list, this.thing, -TURN_DEG))),
    );
    const erase = button(
      "Erase it",
      () => editor.commit(removed(editor.table, list, this.id), { redrawPanel: true }),
      { icon: "bin" },
    );
    const onSquare = ({ square }) => {
      this.keepSquare = square;
      editor.drawMap();
    };
    return [
      el("h3", {}, nameOf(list, thing)),
      list === "walls" && this.heightsForm(),
      el(
        "p",
        { class: "help" },
        list === "items" ? "Drag it, or use the arrows." : "Drag it or its corners, or use the arrows.",
      ),
      el("div", { class: "row wrap nudges" }, NUDGES.map(nudge), this.isOutlined && turn),
      this.isOutlined && askForm([SQUARE], { square: this.keepSquare }, { onChange: onSquare }).element,
      erase,
    ];
  }

  heightsForm() {
    const asks = [
      bricksAsk("top", "Height in bricks", inBricks(this.thing.height_mm)),
      bricksAsk("bottom", "Open underneath", inBricks(this.thing.bottom_mm), 0),
    ];
    const warning = el("p", { class: "notice bad", hidden: true }, "Its top must be above its underside.");
    const onChange = ({ top = 0, bottom = 0 }) => {
      const [topMm, bottomMm] = [fromBricks(top), fromBricks(bottom)];
      warning.hidden = topMm > bottomMm;
      if (warning.hidden && !form.element.querySelector(":invalid"))
        this.editor.commit(this.withThing({ ...this.thing, height_mm: topMm, bottom_mm: bottomMm }));
    };
    const form = askForm(asks, {}, { onChange });
    return [form.element, warning];
  }
}

function nameOf(list, thing) {
  if (list === "walls")
    return thing.door ? "This door" : thing.bottom_mm > 0 ? "This raised part" : "This wall";
  return list === "ladders" ? "This ladder" : thing.label || `This ${thing.kind}`;
}
