// The play screen, behind the join screen for whoever has no seat yet.

import { fill } from "../shared/dom.js";
import { joinScreen } from "../shared/join.js";
import { mountScreen } from "./screen.js";

export function mountPlay(root, connection) {
  let join = null;
  let screen = null;

  function update(view) {
    if (screen || hasAPlace(connection.me, view)) {
      screen ??= mountScreen(root, connection);
      screen.update(view);
    } else if (join) join.update(view);
    else {
      join = joinScreen(connection);
      fill(root, join.element);
    }
  }

  return { update, close: () => screen?.close() };
}

/** A seat kept from another game may be at a team that is not in this one. */
function hasAPlace({ host, seat, teams }, view) {
  const isWatcher = seat && !teams.length;
  return host || isWatcher || teams.some((team) => view.game.state.teams.includes(team));
}
