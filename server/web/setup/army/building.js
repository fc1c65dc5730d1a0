// Badges for a team to build, from the tiles that the family owns, or to print.

import { button } from "../../shared/buttons.js";
import { el } from "../../shared/dom.js";
import { askForm } from "../../shared/form.js";
import { openSheet } from "../../shared/sheet.js";
import { capitalised } from "../../shared/teams.js";
import { toast } from "../../shared/toast.js";
import { counted, downloadLink, lessOrMore } from "../parts.js";
import { badgePicture, TILES } from "./badges.js";

const USUAL_TILES = 6;

export function badgesToBuild(session, team) {
  const codes = session.draft.to_build[team] ?? [];

  async function change(by) {
    const count = codes.length + by;
    const isSaved = await session.attempt("PUT", "suggestions", { team, count });
    if (isSaved && session.draft.to_build[team].length < count)
      toast("No more badges can be built from these tiles. Print some, or play a unit with no badge.");
  }

  return [
    el(
      "p",
      { class: "help" },
      codes.length
        ? "Four 1×1 tiles on a 2×2 plate. The arrow is the front."
        : "Tap + for another badge to build.",
    ),
    el(
      "div",
      { class: "to-build" },
      codes.map((code) => badgePicture(code, { lettered: true })),
    ),
    el(
      "div",
      { class: "row wrap" },
      lessOrMore("badges", counted(codes.length, "badge"), change, { canLess: codes.length > 0 }),
      button("Short of a colour?", () => openTiles(session)),
      button("Print", openPrinting),
    ),
  ];
}

function openTiles(session) {
  const asks = Object.entries(TILES).map(([key, [name]]) => ({
    key,
    label: capitalised(name),
    type: "whole",
    minimum: 0,
    maximum: 999,
    default: session.draft.tiles ? 0 : USUAL_TILES,
  }));
  const counts = askForm(asks, session.draft.tiles ?? {});
  [...counts.element.querySelectorAll(".label")].forEach((label, index) => {
    label.prepend(el("span", { class: "dab", style: { background: Object.values(TILES)[index][1] } }));
  });
  const save = async (tiles) => (await session.attempt("PUT", "tiles", { tiles })) && sheet.close();
  const footer = [
    button("We have plenty", () => save(null)),
    button("Use these", () => counts.isValid() && save(counts.values()), { kind: "primary" }),
  ];
  const words = el(
    "p",
    { class: "help" },
    "Count all the family's 1×1 tiles and plates, built or not. Every team then gets new badges to build.",
  );
  const sheet = openSheet("Which tiles do you have?", [words, counts.element], { footer });
}

function openPrinting() {
  const footer = [
    downloadLink("A4 paper", "/api/setup/badges.pdf?paper=a4"),
    downloadLink("US Letter", "/api/setup/badges.pdf?paper=letter"),
  ];
  openSheet(
    "Print badges",
    el(
      "p",
      {},
      "A sheet of every team's badges, at their true size. Print it at 100%, and check its ruler against a real one.",
    ),
    { footer },
  );
}
