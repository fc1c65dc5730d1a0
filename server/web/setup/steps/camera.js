// Choosing the camera, measuring its height, and seeing the grid lock onto the studs.

import { get } from "../../shared/api.js";
import { button } from "../../shared/buttons.js";
import { el, fill, patch } from "../../shared/dom.js";
import { confirmSheet } from "../../shared/sheet.js";
import { toastRefusal } from "../../shared/toast.js";
import { openTables } from "../library.js";
import { card, chip, form, lengthFields, notice, numbered, rounded, sizeWords } from "../parts.js";
import { askForPlainTable, askForStream } from "./camera-sheets.js";
import { Preview } from "./preview.js";

const SMALL_IN_PICTURE = 0.3;

export function cameraStep(session) {
  const [sources, heightBox, result] = [
    el("div", { class: "stack" }),
    el("div"),
    el("div", { class: "stack", role: "status" }),
  ];
  const preview = new Preview();
  const cards = [
    card(numbered(1, "Choose the camera"), sources),
    card(numbered(2, "Measure its height"), heightBox),
  ];
  const stage = el("div", { class: "stack" }, preview.element, result);
  const side = el("div", { class: "stack" }, cards);
  let cameras = null;
  let aiming = null;
  let fetched = null;
  let shownHeight;

  const listCameras = () =>
    get("/api/setup/cameras")
      .then((found) => (cameras = found), toastRefusal)
      .then(draw);

  async function update() {
    if (fetched === session.draft) return;
    const draft = (fetched = session.draft);
    const answer = await get("/api/setup/camera").catch(toastRefusal);
    if (draft !== fetched || !answer) return;
    aiming = answer;
    draw();
  }

  function draw() {
    if (!aiming) return;
    preview.show(aiming, placeholder());
    patch(sources, sourceChoices());
    cards[1].hidden = !aiming.name;
    if (shownHeight !== aiming.height_mm)
      fill(heightBox, heightForm(session, (shownHeight = aiming.height_mm)));
    patch(result, findings());
  }

  function placeholder() {
    const { table, has_camera: hasCamera } = session.draft;
    if (aiming.chosen) return aiming.problem ? "No picture" : "Waking the camera…";
    return table && !hasCamera
      ? `No camera: a plain table of ${sizeWords(table.size_mm)}, played by dragging.`
      : "The camera's picture will show here.";
  }

  async function choose(source) {
    const { table, has_camera: hasCamera } = session.draft;
    const losesDrawing = !hasCamera && !aiming.saved_table && table?.walls.length > 0;
    await afterAsking(() => session.attempt("PUT", "camera", { source }), losesDrawing);
    await listCameras();
  }

  function sourceChoices() {
    const { table, has_camera: hasCamera } = session.draft;
    const listed = (cameras ?? []).map((camera) => ({ ...camera, chosen: camera.chosen && hasCamera }));
    const other =
      cameras && aiming.name && !listed.some((camera) => camera.chosen) && chip(aiming.name, true, null);
    return [
      cameras?.length === 0 && !aiming.chosen && el("p", {}, "No camera is plugged in."),
      el(
        "div",
        { class: "chips", role: "group", "aria-label": "Camera" },
        listed.map((camera) => chip(camera.name, camera.chosen, () => choose(camera.source))),
        other,
        chip("A phone as the camera…", false, () => askForStream(session, listCameras)),
        chip("No camera…", Boolean(table) && !hasCamera, () => askForPlainTable(session)),
      ),
      el(
        "div",
        { class: "row wrap" },
        button("Look for cameras", listCameras, { icon: "camera" }),
        button("Saved tables", () => openTables(session)),
      ),
    ];
  }

  function findings() {
    const { lock, name, problem, advice, height_mm: height, corners_px: corners } = aiming;
    const flip = (kind) =>
      button(
        aiming.flipped ? "Flip it back" : "Flip the picture",
        () => session.attempt("POST", "camera/flip"),
        { kind },
      );
    const isSearching = name && height && !lock && !problem;
    const actions = [
      height && button(corners ? "Tap the corners again" : "No baseplates? Tap the corners", tapCorners),
      corners &&
        button("Use the studs instead", () => afterAsking(() => session.attempt("DELETE", "camera/corners"))),
      aiming.saved_table &&
        button("Scan as a new table", () => afterAsking(() => session.attempt("POST", "camera/scan")), {
          kind: problem ? "primary" : "",
        }),
      !aiming.looks_mirrored && flip(""),
    ];
    return [
      problem && notice(problem, "bad"),
      isSearching &&
        el(
          "p",
          { class: "notice searching" },
          aiming.saved_table ? "Looking for the saved table…" : "Looking for the table…",
        ),
      lock && lockNotices(lock, advice),
      aiming.looks_mirrored &&
        notice("The picture is mirrored, so the badges read wrongly.", "bad", flip("primary")),
      advice
        .filter((line) => !(aiming.looks_mirrored && line.includes("mirrored")))
        .map((line) => notice(line)),
      name && el("div", { class: "row wrap" }, actions),
    ];
  }

  async function afterAsking(action, losesDrawing = aiming.saved_table) {
    const words = "What you have drawn on this table will go, unless you have saved it.";
    if (!losesDrawing || (await confirmSheet("Start a new table?", words, "New table"))) await action();
  }

  function tapCorners() {
    const [width, depth] = aiming.size_mm ?? [null, null];
    const size = lengthFields({ "Side to side": width, "Top to bottom": depth });
    const count = el("p", { class: "label" });
    const done = button("Use these corners", null, { kind: "primary", type: "submit" });

    function stop() {
      preview.pickCorners(null);
      fill(side, cards);
      result.hidden = false;
    }

    async function submit() {
      await afterAsking(() =>
        session.attempt("PUT", "camera/corners", {
          corners_px: preview.corners,
          size_mm: size.millimetres(),
        }),
      );
      stop();
    }

    preview.pickCorners((tapped) => {
      done.disabled = tapped < 4;
      fill(
        count,
        tapped < 4
          ? `Tap the table's four corners in the picture: ${tapped} of 4.`
          : "Drag a corner to adjust it. Then measure between the corners.",
      );
    });
    const help = el(
      "p",
      { class: "help" },
      "Any rectangle will do: mark its corners with four bricks. Scroll or pinch to zoom in.",
    );
    fill(
      side,
      card(
        "A bare table",
        form(
          submit,
          count,
          help,
          size.element,
          el("div", { class: "row wrap" }, done, button("Cancel", stop)),
        ),
      ),
    );
    result.hidden = true;
  }

  function close() {
    fetched = null;
    preview.close();
  }

  listCameras();
  return { element: el("div", { class: "columns side-first" }, side, stage), update, close };
}

function heightForm(session, heightMm) {
  const fields = lengthFields({ "Lens to table": heightMm });
  const submit = () => session.attempt("PUT", "camera/height", { height: fields.words()[0] });
  const picture = el("img", { src: "/web/setup/pictures/height.svg", alt: "", width: 120, height: 85 });
  const words = el(
    "p",
    { class: "help" },
    "Aim it so that the whole table shows. Then measure straight down from the lens.",
  );
  return form(
    submit,
    el("div", { class: "row" }, picture, words),
    fields.element,
    button(heightMm ? "Refocus and look again" : "Find the table", null, {
      kind: heightMm ? "" : "primary",
      type: "submit",
    }),
  );
}

function lockNotices(lock, advice) {
  const percent = (share) => (share < 0.01 ? "Under 1%" : `${Math.round(share * 100)}%`);
  const what = lock.studded ? "Locked onto the studs" : "The table is marked out";
  const key = (kind, words) => el("li", {}, el("span", { class: ["dab", kind] }), words);
  const legend = el(
    "ul",
    { class: "lock-key" },
    key(
      "grid",
      `It fills ${percent(lock.picture_share)} of the picture, ${rounded(lock.stud_px)} pixels to a stud`,
    ),
    key(
      "blind",
      lock.blind_px.length ? `${percent(lock.blind_share)} is hidden behind walls` : "No blind spots",
    ),
    key("glare", lock.glare_px.length ? "Glare" : "No glare"),
  );
  return [
    notice(`${what}: a table of ${sizeWords(lock.size_mm)}.`, "good", legend),
    lock.picture_share < SMALL_IN_PICTURE &&
      notice("The table is small in the picture. Lower the camera to see badges better."),
    lock.glare_px.length > 0 &&
      !advice.some((line) => /glare/i.test(line)) &&
      notice("Badges can't be read in the glare. Move the lamp to one side, or point it at the ceiling."),
  ];
}
