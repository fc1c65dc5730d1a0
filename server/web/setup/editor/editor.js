// The table editor: a row of tools, the map, and the chosen tool's panel.

import { caption, linePath, pin, ringsPath } from "../../map/drawing.js";
import { bounds, distance, midpoint, minus, plus, times } from "../../map/geometry.js";
import { createMap } from "../../map/map.js";
import { get } from "../../shared/api.js";
import { button } from "../../shared/buttons.js";
import { el, fill, patch, svg } from "../../shared/dom.js";
import { askForm } from "../../shared/form.js";
import { toastRefusal } from "../../shared/toast.js";
import { BRICK_MM, counted, rounded, STUD_MM } from "../parts.js";
import { Selection } from "./selection.js";
import { gapTo, onTable, sideMiddles, studBox } from "./shapes.js";
import { CHANGE, toolsFor } from "./tools.js";

const MOST_UNDOS = 100;
const SMALLEST_LABELLED_MM = 3 * STUD_MM;

export class TableEditor {
  /** `onChange(table)` runs at each edit. `actions` are further buttons for the panel. */
  constructor({ about, teams, actions = [], onChange }) {
    Object.assign(this, {
      about,
      teams,
      onChange,
      table: null,
      undos: [],
      firstSpot: null,
      hasPicture: false,
      isBusy: false,
    });
    this.tools = toolsFor(about, teams);
    this.tool = this.tools[0];
    this.answers = new Map();
    this.selection = new Selection(this);
    this.map = createMap({
      onTap: (spot, { slopMm }) => this.tap(spot, slopMm),
      onDrag: (spot, { slopMm }) => this.drag(spot, slopMm),
      onHover: (spot) => this.firstSpot && this.sketch(this.firstSpot, spot),
    });
    this.toolbar = el("div", { class: "tools", role: "group", "aria-label": "Tools" });
    this.panel = el("div", { class: "stack" });
    this.buttons = el("div", { class: "row wrap" });
    const side = el(
      "div",
      { class: "stack" },
      el("div", { class: "card" }, this.panel),
      this.buttons,
      el("div", { class: "row wrap" }, actions),
    );
    this.element = el("div", { class: "editor" }, this.toolbar, this.map.element, side);
  }

  /** From outside. What can be undone is kept only while it is our own edit coming back. */
  setTable(table) {
    const isSame = (key) =>
      JSON.stringify(table[key].map((thing) => thing.id)) ===
      JSON.stringify(this.table[key].map((thing) => thing.id));
    const isOurs =
      this.table &&
      String(table.size_mm) === String(this.table.size_mm) &&
      ["walls", "areas", "items"].every(isSame);
    this.table = table;
    if (isOurs) return this.drawMap();
    this.undos = [];
    return this.draw();
  }

  setPicture(url) {
    this.map.setPicture(url);
    if (Boolean(url) === this.hasPicture) return;
    this.hasPicture = Boolean(url);
    if (this.table) this.draw();
  }

  commit(table, { redrawPanel = false } = {}) {
    if (table !== this.table) {
      this.undos = [...this.undos, this.table].slice(-MOST_UNDOS);
      this.onChange((this.table = table));
    }
    if (redrawPanel) this.drawPanel();
    this.drawMap();
    this.drawButtons();
  }

  undo() {
    this.onChange((this.table = this.undos.pop()));
    this.draw();
  }

  /** `make` gives the new table, perhaps after asking the laptop; meanwhile nothing else may change it. */
  async apply(make) {
    if (this.isBusy || (this.form && !this.form.isValid())) return this.drawMap();
    this.setBusy(true);
    try {
      this.commit(await make(this.table, this.form?.values()));
    } catch (error) {
      this.drawMap();
      toastRefusal(error);
    } finally {
      this.setBusy(false);
    }
  }

  setBusy(isBusy) {
    this.isBusy = isBusy;
    this.element.setAttribute("aria-busy", isBusy);
  }

  async takeSeenWalls() {
    await this.apply(async (table) => ({ ...table, ...(await get("/api/setup/walls/seen")) }));
    this.drawPanel();
  }

  tap(tapped, slopMm) {
    const { tool, firstSpot } = this;
    const spot = onTable(tapped, this.table);
    if (tool === CHANGE) this.selection.tap(tapped, slopMm);
    else if (tool.tap || tool.brush)
      this.apply((table, answers) => (tool.tap ?? tool.brush)(table, spot, answers, slopMm));
    else if (firstSpot) this.stretch(firstSpot, spot);
    else this.sketch((this.firstSpot = spot), spot);
  }

  drag(from, slopMm) {
    const { tool } = this;
    this.firstSpot = null;
    const cancel = () => this.drawMap();
    if (tool.box || (tool.line && !tool.isLive))
      return { move: (to) => this.sketch(from, to), end: (to) => this.stretch(from, to), cancel };
    const tableAt = tool === CHANGE ? this.selection.drag(from, slopMm) : this.liveDrag(from);
    return (
      tableAt && { move: (to) => this.drawMap(tableAt(to)), end: (to) => this.commit(tableAt(to)), cancel }
    );
  }

  /** For a tool whose result shows during the drag: a function from where it has got to, to a table. */
  liveDrag(from) {
    const { tool } = this;
    if (tool.line) return (to) => tool.line(this.table, from, to);
    if (!tool.brush) return null;
    let [table, last] = [this.table, from];
    return (to) => {
      const steps = Math.ceil(distance(last, to) / STUD_MM) || 1;
      for (let step = 0; step <= steps; step++)
        table = tool.brush(table, plus(last, times(minus(to, last), step / steps)), this.form.values());
      last = to;
      return table;
    };
  }

  stretch(from, to) {
    const { box, line } = this.tool;
    this.firstSpot = null;
    this.apply((table, answers) =>
      box
        ? box(table, studBox(from, to, table), answers)
        : line(table, onTable(from, table), onTable(to, table), answers),
    );
  }

  sketch(from, to) {
    const ring = this.tool.box && studBox(from, to, this.table);
    const size =
      ring &&
      pin(
        ring[2],
        caption(
          minus(ring[2], ring[0])
            .map((side) => side / STUD_MM)
            .join(" × "),
          -14,
        ),
      );
    const start = pin(from, svg("circle", { class: "spot", r: 5 }));
    patch(
      this.map.layer("top"),
      svg("path", { class: "chosen", d: ring ? ringsPath([ring]) : linePath([from, to]) }),
      start,
      size,
    );
  }

  pick(tool) {
    Object.assign(this, { tool, firstSpot: null });
    this.selection.choose(null);
    this.draw();
  }

  draw() {
    this.drawButtons();
    this.drawPanel();
    this.drawMap();
  }

  drawButtons() {
    const toolButton = (tool) => {
      const picture = svg(
        "svg",
        { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
        svg("path", { d: tool.icon }),
      );
      return el(
        "button",
        {
          class: "button tool",
          "aria-pressed": tool === this.tool,
          "data-key": tool.label,
          onclick: () => this.pick(tool),
        },
        picture,
        tool.label,
      );
    };
    patch(this.toolbar, this.tools.filter((tool) => this.hasPicture || !tool.needsPicture).map(toolButton));
    const undo = button("Undo", () => this.undo(), { icon: "undo", disabled: !this.undos.length });
    patch(
      this.buttons,
      undo,
      this.hasPicture && button("Find the walls again", () => this.takeSeenWalls(), { icon: "camera" }),
    );
  }

  drawPanel() {
    const { tool, table } = this;
    const onChange = (answers) => {
      this.answers.set(tool, answers);
      const isComplete =
        tool.asks.every((ask) => ask.key in answers) && !this.form.element.querySelector(":invalid");
      if (tool.answered && isComplete) this.commit(tool.answered(this.table, answers));
    };
    this.form = tool.asks && askForm(tool.asks, tool.given?.(table) ?? this.answers.get(tool), { onChange });
    if (this.selection.thing) return fill(this.panel, this.selection.panel());
    const title = tool === CHANGE ? counted(table.walls.length, "wall") : tool.label;
    const noWalls = this.hasPicture
      ? "Pick “By colour” and tap one, or draw them with “Wall”."
      : "Pick “Wall” to draw some, or just go on.";
    const hint = tool === CHANGE && !table.walls.length ? noWalls : tool.hint;
    const numbers =
      tool === CHANGE &&
      table.walls.length > 0 &&
      el(
        "p",
        { class: "help" },
        "The numbers are heights in bricks. A vehicle may count as a wall until it is in an army.",
      );
    return fill(this.panel, el("h3", {}, title), el("p", {}, hint), numbers, this.form?.element);
  }

  drawMap(table = this.table) {
    this.map.setTable(table, { teams: this.teams, terrains: this.about.terrains });
    patch(this.map.layer("lines"), table.walls.map(heightLabel));
    if (!this.firstSpot) patch(this.map.layer("top"), this.selection.marks(table));
  }

  close() {
    this.map.close();
  }
}

function heightLabel(wall) {
  const [low, high] = bounds(wall.footprint_mm);
  if (Math.max(...minus(high, low)) < SMALLEST_LABELLED_MM) return null;
  const middle = midpoint(low, high);
  const onEdge = () =>
    sideMiddles(wall.footprint_mm).sort((a, b) => distance(a, middle) - distance(b, middle))[0];
  return pin(
    gapTo(middle, "walls", wall) === 0 ? middle : onEdge(),
    caption(rounded(wall.height_mm / BRICK_MM)),
  );
}
