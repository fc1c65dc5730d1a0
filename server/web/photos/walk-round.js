// "Walk round your table": photos from every side, from which the laptop builds the scenery.

import { card, counted, notice } from "../setup/parts.js";
import { post } from "../shared/api.js";
import { button } from "../shared/buttons.js";
import { el, patch } from "../shared/dom.js";
import { pickButtons, RELOADED, shrunk, wasInterrupted } from "./picking.js";
import { ring, whereNext } from "./ring.js";
import { PATIENCE, ROUTES, sendPhoto, wordsOf } from "./sending.js";

/** @import { PhotoFeed } from "./sending.js" */

const WHY =
  "Photos from all round show how high things are, and what is open beneath. Move nothing meanwhile.";

/**
 * @param {any} session
 * @param {PhotoFeed} feed
 */
export function walkRoundCard(session, feed) {
  const body = el("div", { class: "stack" });
  const element = card("Walk round your table", body);
  let problems = wasInterrupted("walk round") ? [RELOADED] : [];
  /** @type {{ words: string, done?: number, of?: number } | null} */
  let progress = null;

  /** @param {typeof progress} now */
  function show(now) {
    progress = now;
    draw();
  }

  /**
   * Resolves to the files that would not do, each with its reason.
   * @param {File[]} files
   */
  async function sendEach(files) {
    const failed = [];
    for (const [done, file] of files.entries()) {
      const many = files.length > 1 && { words: `Placing photo ${done + 1} of ${files.length}…`, done };
      show({ words: "Placing the photo…", of: files.length, ...many });
      try {
        await sendPhoto("views", await shrunk(file));
      } catch (error) {
        failed.push({ file, words: wordsOf(error) });
      }
    }
    return failed;
  }

  /** @param {File[]} files */
  async function add(files) {
    problems = [];
    let failed = await sendEach(files);
    const isSomePlaced = failed.length < files.length;
    // One that came before its neighbours may be recognised now.
    if (isSomePlaced && failed.length) failed = await sendEach(failed.map(({ file }) => file));
    problems = failed.map(({ file, words }) =>
      files.length > 1 ? `Left out ${file.name}. ${words}` : words,
    );
    await feed.refresh();
    if (isSomePlaced && (files.length > 1 || feed.view?.walk_round.next_side === null)) await build();
    show(null);
  }

  async function build() {
    show({ words: "Building the scenery…" });
    await post(`${ROUTES}/scenery`, undefined, PATIENCE).catch((/** @type {unknown} */ error) =>
      problems.push(wordsOf(error)),
    );
    await feed.refresh();
    show(null);
  }

  function draw() {
    const { view } = feed;
    const { table, table_found: isFound } = session.draft;
    element.hidden = !(view?.may_change_scenery && table && isFound);
    if (!view || element.hidden) return;
    const walk = view.walk_round;
    const count = walk.photos;
    const now = progress ?? (view.is_scanning ? { words: "Building the scenery…" } : null);
    const disabled = Boolean(now);
    const isRound = walk.next_side === null;
    const label = isRound ? "Take one more" : count ? "Take the next photo" : "Start the walk round";
    const picking = { purpose: "walk round", label, kind: isRound ? "" : "primary", several: true, disabled };
    const startAgain = () => session.attempt("DELETE", "handheld/views");
    patch(
      body,
      ring(walk, table.size_mm, session.picture.url),
      count === 0 && el("p", { class: "help" }, WHY),
      el(
        "div",
        { class: "stack", role: "status" },
        now ? progressBar(now) : el("p", { class: "where-next" }, whereNext(walk)),
        problems.map((words) => notice(words, "bad")),
        !now &&
          count > 0 &&
          walk.is_scanned &&
          notice(`The scenery is built from ${counted(count + Number(view.by_photo), "photo")}.`, "good"),
      ),
      el(
        "div",
        { class: "row wrap" },
        !walk.is_full && pickButtons(picking, add),
        !walk.is_scanned && button("Build the scenery", build, { kind: "go", disabled }),
        count > 0 && button("Start again", startAgain, { kind: "quiet", disabled }),
      ),
    );
  }

  return { element, draw };
}

/** @param {{ words: string, done?: number, of?: number }} progress */
export function progressBar({ words, done, of }) {
  const bar = el("progress", {
    max: of,
    value: done,
    "data-key": done === undefined ? "endless" : "counted",
  });
  return el("label", { class: "photo-progress" }, words, bar);
}
