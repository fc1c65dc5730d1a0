// What only the host may do.

import { post } from "../../shared/api.js";
import { el } from "../../shared/dom.js";
import { confirmSheet } from "../../shared/sheet.js";
import { toastRefusal } from "../../shared/toast.js";

export async function newGame(play) {
  const words = "This game stays saved, and you can pick it up again later.";
  const isSure = play.state.winners || (await confirmSheet("Start a new game?", words, "New game"));
  if (isSure) post("/api/leave").catch(toastRefusal);
}

export async function editWalls(play) {
  const table = await aside((screens, root) =>
    screens.editTable(root, play.view, play.state.table, play.about),
  );
  if (table) play.send.act({ action: "rebuild", values: { table } });
}

export function changeCamera(play) {
  return aside((screens, root) => screens.changeCamera(root, play.connection));
}

/** Hides the play screen while `show` has one of set-up's screens open. */
async function aside(show) {
  const screens = await import("../../setup/mid-game.js");
  const screen = document.querySelector(".play");
  const root = el("div");
  screen.hidden = true;
  screen.after(root);
  return show(screens, root).finally(() => {
    root.remove();
    screen.hidden = false;
  });
}
