// The table editor, saving at every change.

import { button } from "../../shared/buttons.js";
import { el, patch } from "../../shared/dom.js";
import { TableEditor } from "../editor/editor.js";
import { openTables } from "../library.js";
import { notice } from "../parts.js";

export function tableStep(session, goTo) {
  const news = el("div", { class: "stack", role: "status" });
  const actions = [button("Save or load", () => openTables(session), { icon: "book" })];
  const editor = new TableEditor({ about: session.about, teams: session.draft.teams, actions, onChange });
  let saving = Promise.resolve();
  let unsaved = 0;

  function onChange(table) {
    unsaved += 1;
    saving = saving.then(async () => {
      await session.attempt("PUT", "table", table);
      unsaved -= 1;
      update();
    });
  }

  function update() {
    const { table, walls_rebuilt: isRebuilt } = session.draft;
    const rescan = button("Use the walls that it sees now", () => editor.takeSeenWalls());
    patch(
      news,
      !table &&
        notice(
          "There is no table yet.",
          "",
          button("Go to the camera", () => goTo("camera")),
        ),
      isRebuilt && notice("The camera thinks that walls have been rebuilt.", "", rescan),
    );
    news.hidden = !news.firstChild;
    editor.element.hidden = !table;
    editor.setPicture(session.picture.url);
    if (table && !unsaved) editor.setTable(table);
  }

  return {
    element: el("div", { class: "stack" }, news, editor.element),
    update,
    close: () => editor.close(),
  };
}
