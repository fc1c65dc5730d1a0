// One ask of an order that is answered by tapping units: a target, a unit, or several.

import { strip, unitChip } from "../parts.js";
import { listed } from "../words.js";

export function choosingMode(order, ask) {
  const { play } = order;
  const isTarget = ask.type === "target";
  const chosen = () => [order.answers[ask.key] ?? []].flat();

  /** Targets come in the order of their verdicts. */
  function candidates() {
    const judged = isTarget ? (play.look?.overlay.verdicts ?? []).map(({ target }) => target) : [];
    const standing = play.units.filter((unit) => unit.alive && unit.pose && unit !== order.unit);
    const anybody = [...new Set([...judged, ...standing.map(({ name }) => name)])];
    const names = ask.choices.length ? ask.choices.map(({ value }) => value) : anybody;
    return names.map((name) => play.state.units[name]).filter(Boolean);
  }

  function toggled(name) {
    if (chosen().includes(name)) return chosen().filter((other) => other !== name);
    return [...chosen(), name].slice(-(ask.maximum ?? Infinity));
  }

  function pick({ name }) {
    if (!candidates().some((unit) => unit.name === name)) return;
    order.answer(ask, ask.type === "units" ? toggled(name) : name);
  }

  function marks({ name }) {
    return [
      name === order.unit?.name && "selected",
      chosen().includes(name) && (isTarget ? "aimed-at" : "selected"),
      ask.choices.some(({ value }) => value === name) && "candidate",
    ];
  }

  function chip(unit) {
    return unitChip(unit, play.teams, () => pick(unit), {
      "aria-pressed": chosen().includes(unit.name),
      "data-repeats": true,
      kind: isTarget && (play.canHit(unit.name) ? "can-hit" : "cannot-hit"),
    });
  }

  function panel() {
    const isAnswered = chosen().length >= (ask.minimum ?? 1);
    const words = isAnswered && (play.look?.overlay.words || listed(chosen()));
    return order.panel(ask, { isAnswered, words, choices: strip("Candidates", candidates().map(chip)) });
  }

  return {
    pick,
    marks,
    panel,
    command: () => order.command(),
    // Companions may be anywhere on the table, so only a shot is shown close up.
    subject: () => (isTarget && order.unit ? [order.unit.name] : null),
  };
}
