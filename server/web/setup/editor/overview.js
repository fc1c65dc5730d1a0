// The editor's panel while nothing is chosen: the scan's next question, or what there is to do.

import { el } from "../../shared/dom.js";
import { counted } from "../parts.js";
import { questionCard } from "./questions.js";

/** @import { SceneryQuestion } from "wire" */

/** @type {(questions: SceneryQuestion[], editor: Parameters<typeof questionCard>[1]) => unknown} */
export function overview(questions, editor) {
  const { table, photos } = editor;
  if (questions.length) {
    const guesses = questions.filter(({ kind }) => kind === "height").length;
    const cure = photos.length > 1 ? "" : " To have them measured, walk round in the Camera step.";
    return [
      questionCard(questions, editor),
      guesses > 0 && el("p", { class: "help" }, `Orange heights are guesses.${cure}`),
      el("p", { class: "help" }, "What you don't answer stays as it is drawn."),
    ];
  }
  const count = new Set(table.walls.map((wall) => wall.thing ?? wall.id)).size;
  if (!count)
    return [
      el("h3", {}, "No scenery"),
      el("p", {}, `${photos.length ? "None was found. " : ""}Pick “Wall” to draw some, or just go on.`),
    ];
  return [
    el("h3", {}, `${counted(count, "piece")} of scenery`),
    photos.length > 0 && el("p", {}, "Does the drawing cover the real things? Then go on."),
    el("p", {}, "Tap one to remove it, make it see-through or change its height."),
    el("p", { class: "help" }, "The numbers on the map are heights in bricks."),
  ];
}
