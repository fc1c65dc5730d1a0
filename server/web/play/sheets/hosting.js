// What only the host may do.

import { post } from "../../shared/api.js";
import { el } from "../../shared/dom.js";
import { confirmSheet } from "../../shared/sheet.js";
import { toastRefusal } from "../../shared/toast.js";

export async function newGame() {
  const words = "This game stays saved, and you can pick it up again later.";
  if (await confirmSheet("Start a new game?", words, "New game")) post("/api/leave").catch(toastRefusal);
}

export async function editWalls(play) {
  const { editTable } = await import("../../setup/table-editor.js");
  const screen = document.querySelector(".play");
  const root = el("div");
  screen.hidden = true;
  screen.after(root);
  const table = await editTable(root, play.state.table, play.about).finally(() => {
    root.remove();
    screen.hidden = false;
  });
  if (table) play.send.act({ action: "rebuild", values: { table } });
}
