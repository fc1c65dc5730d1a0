import { el, patch } from "../../shared/dom.js";

export function gameStep(session, goTo) {
  const element = el("div", { class: "games" });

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

  return { element, update: () => patch(element, session.games.map(gameCard)) };
}
