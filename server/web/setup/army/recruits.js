// Figures that the camera sees and no army has, enrolled all at once.

import { button, iconButton } from "../../shared/buttons.js";
import { el } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { capitalised } from "../../shared/teams.js";
import { toast } from "../../shared/toast.js";
import { counted, notice } from "../parts.js";
import { badgePicture, colourWords, crop, readingsOf, turnedBadge } from "./badges.js";

const keyOf = (recruit) => readingsOf(recruit.code).sort()[0];

/** Returns { draw() }. What the player has ticked and turned lasts while the camera's list changes. */
export function recruiter(session, team, { mountName, redraw, onEnrolled }) {
  const ticks = new Map();
  const turns = new Map();
  let isSending = false;

  function isTicked(recruit) {
    const lines = session.draft.recruits;
    const isTheOnlyLine = lines.length === 1 && !recruit.suggested_to;
    return ticks.get(keyOf(recruit)) ?? (recruit.suggested_to === team || isTheOnlyLine);
  }

  const asTurned = (recruit) => turnedBadge(recruit, turns.get(keyOf(recruit)) ?? 0);
  const ticked = () => session.draft.recruits.flat().filter(isTicked);
  const frontMatters = () => mountName() !== "hat";

  function tick(recruits, isOn) {
    for (const recruit of recruits) ticks.set(keyOf(recruit), isOn);
    redraw();
  }

  function turn(recruits) {
    for (const recruit of recruits) turns.set(keyOf(recruit), (turns.get(keyOf(recruit)) ?? 0) + 1);
    redraw();
  }

  async function enrol() {
    if (isSending) return;
    isSending = true;
    const badges = ticked().map((recruit) => asTurned(recruit).code);
    if (await session.attempt("POST", "units", { team, badges, mount: mountName() })) {
      toast(`${counted(badges.length, "figure")} joined ${capitalised(team)}.`, "good");
      ticks.clear();
      turns.clear();
      onEnrolled();
    }
    isSending = false;
    redraw();
  }

  function recruitCard(recruit) {
    const isOn = isTicked(recruit);
    const picture =
      crop(session, asTurned(recruit), { arrow: isOn && frontMatters() }) ?? el("span", { class: "crop" });
    const named = { "aria-label": `Figure with ${colourWords(recruit.code)}`, "aria-pressed": isOn };
    const toggle = el(
      "button",
      { class: "pick", ...named, onclick: () => tick([recruit], !isOn) },
      picture,
      badgePicture(asTurned(recruit).code),
      el("span", { class: "tick" }, icon("check")),
    );
    return el(
      "div",
      { class: "recruit", "data-key": keyOf(recruit) },
      toggle,
      isOn && frontMatters() && iconButton("turn", "Turn this arrow", () => turn([recruit])),
    );
  }

  function group(title, recruits) {
    const isAllOn = recruits.every(isTicked);
    const all = button(isAllOn ? "Pick none" : "Pick all", () => tick(recruits, !isAllOn), {
      kind: "quiet link",
    });
    const head = el("div", { class: "row spread" }, el("strong", {}, title), all);
    return el(
      "div",
      { role: "group", "aria-label": title },
      head,
      el("div", { class: "recruits" }, recruits.map(recruitCard)),
    );
  }

  function draw() {
    const { recruits: lines, table_found: isFound } = session.draft;
    if (!isFound)
      return el("p", { class: "help" }, "The camera has not found the table yet. The host is on it.");
    const { advice } = session.view.camera; // it may say why no badge can be read
    if (!lines.length)
      return [
        el(
          "p",
          { class: "help" },
          `Stand your figures in a line on the table, a little apart, and ${session.draft.by_photo ? "take a new photo" : "take your hands away"}. They will show up here.`,
        ),
        advice.map((line) => notice(line)),
      ];
    const isLine = (line) => line.length > 2;
    const others = lines.filter((line) => !isLine(line)).flat();
    const count = ticked().length;
    const arrows = notice(
      "Each arrow must point the way that its figure faces.",
      "",
      button("Turn them all", () => turn(ticked()), { icon: "turn" }),
    );
    const words = count
      ? `Add ${counted(count, "figure")} to ${capitalised(team)}`
      : "Tap the ones that are yours";
    return [
      el(
        "div",
        { class: "stack" },
        lines.filter(isLine).map((line) => group(`A line of ${line.length}`, line)),
        others.length > 0 && group("On the table", others),
      ),
      count > 0 && frontMatters() && arrows,
      button(words, enrol, { kind: "primary wide enrol", disabled: !count }),
    ];
  }

  return { draw };
}
