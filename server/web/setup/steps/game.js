// Choosing the game. Children can join meanwhile, and start on their badges.

import { el, patch } from "../../shared/dom.js";
import { invitation } from "../../shared/invitation.js";
import { card } from "../parts.js";

export function gameStep(session, goTo) {
  const games = el("div", { class: "games" });
  const invite = invitation();
  const hint = el(
    "p",
    { class: "help" },
    "Players can join now, and build their badges while you hang the camera.",
  );

  async function choose(game) {
    if (await session.attempt("PUT", "game", { game: game.id })) goTo("camera");
  }

  function gameCard(game) {
    const attributes = {
      class: "card game",
      "aria-pressed": game.id === session.draft.game,
      onclick: () => choose(game),
    };
    return el(
      "button",
      attributes,
      el("strong", {}, game.title),
      el("span", {}, game.blurb),
      el("small", { class: "help" }, game.credit),
    );
  }

  function update() {
    patch(games, session.games.map(gameCard));
    invite.update(session.view);
  }

  return {
    element: el("div", { class: "columns side-last" }, games, card("", invite.element, hint)),
    update,
  };
}
