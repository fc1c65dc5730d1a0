// For the host: every figure that the camera sees and no army has, shared among the teams with one tap.

import { bounds, minus } from "../../map/geometry.js";
import { button } from "../../shared/buttons.js";
import { el, patch } from "../../shared/dom.js";
import { browserMemory } from "../../shared/memory.js";
import { capitalised, teamTag } from "../../shared/teams.js";
import { card, counted } from "../parts.js";
import { badgePicture, colourWords, crop, readingsOf } from "./badges.js";

/** @import { Recruit } from "wire" */
/** @import { Session } from "../session.js" */

const keyOf = (/** @type {Recruit} */ recruit) => readingsOf(recruit.code).sort()[0];

/**
 * Each one's likeliest team: the one that was asked to build its badge, or else by the side that it stands on.
 * @type {(recruits: Recruit[], teams: string[]) => Map<Recruit, string>}
 */
function likelyTeams(recruits, teams) {
  if (recruits.every((recruit) => recruit.suggested_to))
    return new Map(recruits.map((recruit) => [recruit, recruit.suggested_to ?? ""]));
  const [low, high] = bounds(recruits.map((recruit) => recruit.at_mm));
  const [across, along] = minus(high, low);
  const axis = across >= along ? 0 : 1;
  const inOrder = [...recruits].sort((a, b) => a.at_mm[axis] - b.at_mm[axis]);
  /** @type {(order: string[]) => Map<Recruit, string>} */
  const dealt = (order) =>
    new Map(
      inOrder.map((recruit, place) => [recruit, order[Math.floor((place * order.length) / inOrder.length)]]),
    );
  const agreeing = (/** @type {Map<Recruit, string>} */ deal) =>
    recruits.filter((recruit) => recruit.suggested_to === deal.get(recruit)).length;
  const [forward, backward] = [dealt(teams), dealt([...teams].reverse())];
  return agreeing(backward) > agreeing(forward) ? backward : forward;
}

/** @param {Session} session */
export function everyoneSeen(session) {
  const body = el("div", { class: "stack" });
  const element = card("On the table", body);
  /** @type {Map<string, string>} Those that the host moved to another team. */
  const moved = new Map();
  let isSending = false;

  /** @type {() => { team: string, recruits: Recruit[] }[]} */
  function armies() {
    const recruits = session.draft.recruits.flat();
    const likely = likelyTeams(recruits, session.draft.teams);
    const teamOf = (/** @type {Recruit} */ recruit) => moved.get(keyOf(recruit)) ?? likely.get(recruit);
    return session.draft.teams.map((/** @type {string} */ team) => ({
      team,
      recruits: recruits.filter((/** @type {Recruit} */ recruit) => teamOf(recruit) === team),
    }));
  }

  async function enrol() {
    if (isSending) return;
    const wanted = armies().filter(({ recruits }) => recruits.length);
    isSending = true;
    update();
    for (const { team, recruits } of wanted) {
      const badges = recruits.map((recruit) => recruit.code);
      if (!(await session.attempt("POST", "units", { team, badges }))) break;
    }
    isSending = false;
    update();
  }

  /** @type {(recruit: Recruit, team: string) => HTMLElement} */
  function figure(recruit, team) {
    const { teams } = session.draft;
    const next = teams[(teams.indexOf(team) + 1) % teams.length];
    const onclick = () => {
      moved.set(keyOf(recruit), next);
      update();
    };
    const label = `Move to ${capitalised(next)}: ${colourWords(recruit.code).replaceAll(",", "")}`;
    const pick = el(
      "button",
      { class: "pick", "aria-label": label, onclick },
      crop(session, recruit) ?? el("span", { class: "crop" }),
      badgePicture(recruit.code), // the crop may show only the wall that hides it
    );
    return el("div", { class: "recruit", "data-key": keyOf(recruit) }, pick);
  }

  function update() {
    const { teams, recruits, units } = session.draft;
    const count = recruits.flat().length;
    // A banner's or a base's front must be shown for each figure, on its team's page.
    const wearsHats = browserMemory.get("mount", "hat") === "hat";
    element.hidden = !isSending && (units.length > 0 || count < teams.length || !wearsHats);
    if (element.hidden || isSending) return;
    const army = (/** @type {{ team: string, recruits: Recruit[] }} */ { team, recruits: own }) =>
      el(
        "div",
        { class: "row", "data-key": team },
        teamTag(team, teams),
        el(
          "div",
          { class: "recruits small grow" },
          own.map((recruit) => figure(recruit, team)),
        ),
      );
    patch(
      body,
      armies().map(army),
      el(
        "div",
        { class: "row wrap" },
        button(`Add all ${counted(count, "figure")}`, enrol, { kind: "primary" }),
        el("p", { class: "help" }, "Tap a figure to move it to the next team."),
      ),
    );
  }

  return { element, update };
}
