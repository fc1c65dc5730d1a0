// One team's page: badges to build, how to wear them, figures to enrol, and the army so far.

import { photoEnrolment } from "../../photos/enrolment.js";
import { button } from "../../shared/buttons.js";
import { el, patch } from "../../shared/dom.js";
import { isAsked } from "../../shared/form.js";
import { browserMemory } from "../../shared/memory.js";
import { capitalised, teamMark } from "../../shared/teams.js";
import { openArmies } from "../library.js";
import { card, notice, numbered } from "../parts.js";
import { badgePicture } from "./badges.js";
import { badgesToBuild } from "./building.js";
import { mountChooser } from "./mounts.js";
import { placingMap } from "./placing.js";
import { portraitPicture, usePortraits } from "./portrait.js";
import { recruiter } from "./recruits.js";
import { openUnit } from "./unit-sheet.js";

const MAIN_TRAITS = 2;

export function armyPage(session, team) {
  const [building, mounting, enrolling, units] = [0, 1, 2, 3].map(() => el("div", { class: "stack" }));
  const placing = placingMap(session, team);
  const tapping = session.draft.has_camera ? photoEnrolment(session, team) : null;
  let mount = browserMemory.get("mount", "hat");
  const showArmy = () => units.scrollIntoView({ block: "center" });
  const recruits = recruiter(session, team, { mountName: () => mount, redraw: update, onEnrolled: showArmy });

  function chooseMount(name) {
    browserMemory.set("mount", (mount = name));
    update();
  }

  function update() {
    usePortraits(session.draft);
    if (session.usesBadges) {
      patch(building, badgesToBuild(session, team));
      patch(mounting, mountChooser(mount, chooseMount));
      patch(enrolling, recruits.draw());
    }
    patch(units, armyList(session, team));
    placing.update();
    tapping?.update();
  }

  function close() {
    placing.close();
    tapping?.close();
  }

  const title = el(
    "span",
    { class: "row" },
    teamMark(team, session.draft.teams),
    `${capitalised(team)} army`,
  );
  const army = [card(title, units), placing.element];
  const columns = (...parts) => {
    const stacks = parts.map((cards) => el("div", { class: "stack" }, cards));
    return { element: el("div", { class: "columns even" }, stacks), update, close };
  };
  if (!session.usesBadges) return columns([army[0]], [army[1]]);

  const steps = [card(numbered(1, "Build these badges"), building), card(numbered(2, "Put them on"), mounting)];
  const lineUp = card(numbered(3, session.draft.by_photo ? "Line up, and take a new photo" : "Line up under the camera"), enrolling);
  const folded = (words, ...cards) =>
    el("details", { class: "folded-cards" }, el("summary", {}, words), el("div", { class: "stack" }, cards));
  if (tapsFirst(session)) return columns([tapping.element], [army, folded("Use badges", steps, lineUp)]);
  // With photos alone, its button for a new photo serves the badges too.
  const noBadges = session.draft.by_photo
    ? tapping.element
    : tapping && folded("No badges? Tap your figures", tapping.element);
  // A player who has an army already finds it at the top.
  if (session.unitsOf(team).length > 0) return columns(army, [steps, lineUp, noBadges]);
  return columns([steps], [lineUp, noBadges, army]);
}

/** A first game by photos needs no badges, and none are in sight. */
export function tapsFirst({ draft }) {
  return draft.by_photo && !draft.recruits.length && !draft.units.some(({ entry }) => entry.badge);
}

function armyList(session, team) {
  const units = session.unitsOf(team);
  const { warnings } = session.draft;
  const ownWarnings = warnings.filter((line) => units.some(({ entry }) => line.includes(entry.badge)));

  const canBeLarge = Object.keys(session.about.hull_if).length > 0;
  const addWithoutBadge = () => session.attempt("POST", "units", { team, badges: [null] });

  return [
    el(
      "p",
      { class: "help" },
      units.length
        ? `Tap a unit to change its name, gear and portrait${canBeLarge ? ", or to make it a vehicle" : ""}.`
        : "Nobody yet. Three a side make a good first game.",
    ),
    el(
      "div",
      { class: "unit-cards" },
      units.map((unit) => unitCard(session, unit)),
    ),
    ownWarnings.map((line) => notice(line)),
    el(
      "div",
      { class: "row wrap" },
      button(session.usesBadges ? "Add one with no badge" : "Add a unit", addWithoutBadge, {
        icon: "plus",
        kind: session.usesBadges ? "" : "primary",
      }),
      button("Save or load", () => openArmies(session, team), { icon: "book" }),
    ),
  ];
}

function unitCard(session, unit) {
  const { entry, pose, by_hand: isByHand } = unit;
  const isMissing = !pose && !isByHand && !session.draft.is_looking;
  const words = el(
    "span",
    { class: "grow" },
    el("strong", {}, entry.name),
    el("small", {}, gearOf(entry, session.about)),
    isMissing && el("small", { class: "missing" }, "Not on the table"),
  );
  return el(
    "button",
    { class: "unit-card", "data-key": entry.name, onclick: () => openUnit(session, unit) },
    portraitPicture(unit, session.draft.teams),
    words,
    entry.badge && badgePicture(entry.badge),
  );
}

/** "Minifig, sniper rifle, helmet": the first traits, then whatever is not the usual. */
function gearOf(entry, about) {
  const answers = {
    ...Object.fromEntries(about.traits.map((ask) => [ask.key, ask.default])),
    ...entry.traits,
  };
  const short = (label) => label.split(/[:(]/)[0].trim();
  const describe = (ask) => {
    const answer = answers[ask.key];
    if (ask.type === "choice")
      return short(ask.choices.find((choice) => choice.value === answer)?.label ?? "");
    if (ask.type === "bool") return answer && short(ask.label);
    return ["whole", "number", "text"].includes(ask.type) && answer && `${short(ask.label)} ${answer}`;
  };
  const notable = about.traits.filter(
    (ask, index) => isAsked(ask, answers) && (index < MAIN_TRAITS || answers[ask.key] !== ask.default),
  );
  return notable.map(describe).filter(Boolean).join(" · ");
}
