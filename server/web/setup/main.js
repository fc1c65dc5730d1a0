// Set-up: the host's steps on the laptop, and each player's army on their phone.

import { el, fill } from "../shared/dom.js";
import { hostScreen } from "./host.js";
import { useSetupStyles } from "./parts.js";
import { playerScreen } from "./player.js";
import { Session } from "./session.js";

/** Returns { update(view), close() }. */
export function mountSetup(root, connection) {
  useSetupStyles();
  fill(root, el("p", { class: "waiting" }, "Opening the box…"));
  let screen = null;

  const session = new Session(connection, () => {
    if (!screen) {
      screen = (connection.me.host ? hostScreen : playerScreen)(session);
      fill(root, screen.element);
    }
    screen.update();
  });

  return {
    update: () => session.follow(),
    close() {
      session.close();
      screen?.close();
    },
  };
}
