import { patch } from "../../shared/dom.js";
import { openSheet } from "../../shared/sheet.js";

/** A sheet whose content, `draw(sheet)`, is drawn again as the game goes on. */
export function openLiveSheet(play, title, draw, options = {}) {
  const redraw = () => patch(sheet.body, draw(sheet));
  const sheet = openSheet(title, [], { ...options, onClose: play.connection.subscribe(redraw) });
  redraw();
  return { ...sheet, redraw };
}
