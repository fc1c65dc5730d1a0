// A tap fell between units: ask which was meant.

import { panelHead, strip, unitChip } from "../parts.js";

export function neighboursMode(play, units, pick) {
  const before = play.mode;
  const back = () => play.enter(before);

  function choose(unit) {
    back();
    pick(unit);
  }

  return {
    name: "neighbours",
    keepsFraming: true,
    command: () => before.command?.(),
    marks: ({ name }) => [units.some((unit) => unit.name === name) && "candidate"],
    back,
    pick: choose,
    tap: back,
    refresh: back,
    panel: () => [
      panelHead("Which one?", "They are standing close together.", back),
      strip(
        "Neighbours",
        units.map((unit) => unitChip(unit, play.teams, () => choose(unit))),
      ),
    ],
  };
}
