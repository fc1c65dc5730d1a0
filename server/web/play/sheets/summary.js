// The end of the game.

import { get } from "../../shared/api.js";
import { button } from "../../shared/buttons.js";
import { el, fill } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { openSheet } from "../../shared/sheet.js";
import { teamStyle, teamTag } from "../../shared/teams.js";
import { toastRefusal } from "../../shared/toast.js";
import { replay } from "../modes/replay.js";
import { counterList } from "../records.js";
import { resultWords } from "../words.js";
import { newGame } from "./hosting.js";

const CONFETTI = 14;

export function openSummary(play) {
  const { winners } = play.state;
  const bricks = Array.from({ length: CONFETTI }, (_, index) =>
    el("i", { style: { "--index": index, "--lag": (index * 5) % CONFETTI } }),
  );
  const style = winners.length === 1 ? teamStyle(winners[0], play.teams) : {};
  const banner = el(
    "div",
    { class: "victory", style },
    bricks,
    icon("cup"),
    el("strong", {}, resultWords(winners)),
  );
  const figures = el("div", { class: "stack" });
  const watch = () => {
    sheet.close();
    replay(play);
  };
  const footer = [
    button("Watch the replay", watch, { kind: "primary", icon: "play" }),
    play.connection.me.host && button("New game", () => newGame(play)),
  ];
  const sheet = openSheet("Game over", [banner, figures], { footer });
  get("/api/replay").then(({ summary }) => fill(figures, byTeam(summary, play.teams)), toastRefusal);
}

function byTeam(counters, teams) {
  const of = (team) =>
    counterList(
      counters.filter((counter) => counter.team === team).map((counter) => ({ ...counter, team: null })),
      teams,
    );
  return [
    of(null),
    teams.map((team) => of(team) && el("div", {}, el("h3", {}, teamTag(team, teams)), of(team))),
  ];
}
