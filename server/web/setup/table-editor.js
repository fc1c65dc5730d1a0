// The table editor as a screen of its own, for the middle of a game.

import { get } from "../shared/api.js";
import { button } from "../shared/buttons.js";
import { el, fill, useStyles } from "../shared/dom.js";
import { TableEditor } from "./editor/editor.js";

/** Fills `root` with the editor. Resolves to the changed table, or to null if there is no change to make. */
export async function editTable(root, table, about) {
  for (const name of ["setup", "editor"]) useStyles(`/web/setup/${name}.css`);
  const { teams, camera } = await get("/api/view");
  return new Promise((resolve) => {
    let changed = null;
    const editor = new TableEditor({ about, teams, onChange: (edited) => (changed = edited) });

    function finish(result) {
      editor.close();
      fill(root);
      resolve(result);
    }

    const buttons = [
      button("Cancel", () => finish(null)),
      button("Use this table", () => finish(changed), { kind: "primary" }),
    ];
    const page = el(
      "div",
      { class: "page" },
      el("h1", { class: "step-title" }, "Change the table"),
      editor.element,
    );
    fill(
      root,
      el(
        "div",
        { class: "setup" },
        page,
        el("div", { class: "setup-footer" }, el("div", { class: "row spread" }, buttons)),
      ),
    );
    editor.setTable(table);
    editor.setPicture(camera.picture ? `/api/picture.jpg?v=${camera.picture}` : null);
  });
}
