// "Take a photo": the first picture of a table that no webcam hangs over.

import { sizeWords } from "../setup/lengths.js";
import { card, notice } from "../setup/parts.js";
import { button } from "../shared/buttons.js";
import { el, patch } from "../shared/dom.js";
import { confirmSheet } from "../shared/sheet.js";
import { pickButtons, RELOADED, shrunk, wasInterrupted } from "./picking.js";
import { sendPhoto, sendWithCorners, wordsOf } from "./sending.js";
import { progressBar } from "./walk-round.js";

/** @import { Photo, PhotoFeed } from "./sending.js" */

const HOW =
  "Stand the figures where they will start. Hold the phone high over the table, with all of it in view.";

/**
 * @param {any} session
 * @param {PhotoFeed} feed
 */
export function firstPhotoCard(session, feed) {
  const body = el("div", { class: "stack" });
  const element = card("Take a photo", body);
  let problem = wasInterrupted("first photo") ? RELOADED : "";
  let [isSending, wantsAnother] = [false, false];
  /** @type {Photo | null} */
  let refused = null;

  /** @type {(photo: Photo, sending: Promise<unknown>) => Promise<void>} */
  async function follow(photo, sending) {
    [isSending, problem, refused] = [true, "", null];
    draw();
    try {
      if (!(await sending)) refused = photo;
    } catch (error) {
      [problem, refused] = [wordsOf(error), photo];
    }
    await Promise.all([session.refresh(), feed.refresh()]);
    [isSending, wantsAnother] = [false, Boolean(refused)];
    draw();
  }

  /** @param {File[]} files */
  async function send([file]) {
    const words = "This photo takes the place of the table, and of what was marked on it.";
    if (session.draft.table && !(await confirmSheet("Start a new table?", words, "New table"))) return;
    const photo = await shrunk(file);
    await follow(photo, sendPhoto("first", photo));
  }

  function draw() {
    const { view } = feed;
    // Under a webcam a phone is lent only for the walk round, and this photo would replace the table.
    const hasWebcam = session.draft.table_found && !view?.by_photo;
    element.hidden = !view?.may_change_scenery || (hasWebcam && !session.connection.me.host);
    element.style.order = hasWebcam ? "1" : ""; // or it would be taken for the start of the walk round
    const table = view?.by_photo && session.draft.table;
    const how = hasWebcam ? `To play by photos instead of the webcam. ${HOW}` : HOW;
    const isFolded = table && !wantsAnother;
    const unfold = () => {
      wantsAnother = true;
      draw();
    };
    const options = { purpose: "first photo", label: "Take a photo", disabled: isSending };
    const photo = refused;
    const tapCorners = photo && (() => follow(photo, sendWithCorners("first", photo, {}, true)));
    patch(
      body,
      el(
        "div",
        { class: "stack", role: "status" },
        table ? notice(`Found a table of ${sizeWords(table.size_mm)}.`, "good") : el("p", {}, how),
        view && table && view.advice.map((line) => notice(line)),
        isSending && progressBar({ words: "Finding the table…" }),
        problem && notice(problem, "bad"),
      ),
      el(
        "div",
        { class: "row wrap" },
        isFolded
          ? button("Photograph another table", unfold, { kind: "quiet link" })
          : pickButtons(options, send),
        tapCorners && button("No baseplates? Tap the corners", tapCorners),
      ),
    );
  }

  return { element, draw };
}
