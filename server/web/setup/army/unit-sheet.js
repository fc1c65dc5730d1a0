// One unit: its name, its gear, its badge and, for a vehicle or a dragon, its outline.

import { get } from "../../shared/api.js";
import { button } from "../../shared/buttons.js";
import { el, fill, patch } from "../../shared/dom.js";
import { askForm } from "../../shared/form.js";
import { confirmSheet, openSheet } from "../../shared/sheet.js";
import { capitalised } from "../../shared/teams.js";
import { field, notice } from "../parts.js";
import { query } from "../session.js";
import { pickBadge } from "./badge-picker.js";
import { badgePicture, crop, findBadge, turnedCode } from "./badges.js";
import { mountChooser, mountKeys, mountOf } from "./mounts.js";
import { outlineEditor } from "./outline.js";
import { portraitChooser } from "./portrait.js";

const NO_TURRET = { turret_badge: null, turret_badge_height_mm: null, turret_offset_studs: [0, 0] };
const NEW_HULL = { hull_studs: [8, 6], badge_offset_studs: [0, 0], badge_height_mm: 35.2 };

export function openUnit(session, { entry: original }) {
  const { about, draft } = session;
  const entry = { ...original };
  const name = el("input", { type: "text", value: entry.name, maxlength: 60, required: true });
  const [outlineBox, badgeBox, trouble] = [
    el("div"),
    el("div", { class: "stack" }),
    el("div", { role: "alert" }),
  ];
  const units = draft.units.map((unit) => unit.entry.name);
  const gear = askForm(about.traits, entry.traits, {
    teams: draft.teams,
    units,
    table: draft.table,
    onChange: onGear,
  });
  const needsHull = (traits) =>
    Object.keys(about.hull_if).length > 0 &&
    Object.entries(about.hull_if).every(([key, values]) => values.includes(traits[key]));
  const mount = (chosen) => Object.assign(entry, mountKeys(chosen, draft.mounts));
  let hasHull = needsHull(gear.values());
  if (!hasHull && mountOf(entry, draft.mounts) === "hat") mount("hat"); // its height then follows a helmet

  let outlined = Promise.resolve();

  function onGear(traits) {
    if (needsHull(traits) === hasHull) return;
    hasHull = !hasHull;
    Object.assign(
      entry,
      hasHull ? NEW_HULL : { hull_studs: null, ...NO_TURRET, ...mountKeys("hat", draft.mounts) },
    );
    if (hasHull) outlined = outline();
    else drawAll();
  }

  /** Without an answer, the player starts from a usual size. */
  async function outline() {
    const keys = await get(`/api/setup/unit/outline${query({ name: original.name })}`).catch(() => ({}));
    if (hasHull) Object.assign(entry, keys);
    drawAll();
  }

  function change(edit) {
    edit();
    drawBadge();
  }

  function changeBadge() {
    pickBadge(session, { team: entry.team, except: entry.turret_badge, title: "Which badge?" }, (code) => {
      Object.assign(entry, { badge: code }, !code && NO_TURRET);
      drawAll();
    });
  }

  function drawBadge() {
    if (!session.usesBadges) return;
    const spotted = findBadge(session.draft, entry.badge);
    const isWorn = entry.badge && !hasHull;
    const turn = button("Turn its front", () => change(() => (entry.badge = turnedCode(entry.badge))), {
      icon: "turn",
    });
    const buttons = el(
      "div",
      { class: "stack" },
      button(entry.badge ? "Change badge" : "Give it a badge", changeBadge),
      isWorn && turn,
    );
    patch(
      badgeBox,
      el("h3", {}, "Badge"),
      el(
        "div",
        { class: "row worn" },
        isWorn && spotted && crop(session, spotted, { arrow: true }),
        entry.badge && badgePicture(entry.badge),
        buttons,
      ),
      isWorn && mountChooser(mountOf(entry, draft.mounts), (chosen) => change(() => mount(chosen))),
    );
  }

  function drawAll() {
    fill(outlineBox, hasHull && outlineEditor(session, entry, drawBadge));
    outlineBox.hidden = !hasHull;
    drawBadge();
  }

  async function send(method, path, body) {
    try {
      await session.send(method, path, body);
      sheet.close();
    } catch (error) {
      fill(trouble, notice(error.message, "bad")).scrollIntoView({ block: "nearest" });
    }
  }

  async function save() {
    await outlined;
    if (!name.reportValidity() || !gear.isValid()) return;
    send("PUT", "unit", {
      name: original.name,
      was: original,
      entry: { ...entry, name: name.value, traits: gear.values() },
    });
  }

  async function askToRemove() {
    const words = `Its name, gear${hasHull ? ", outline" : ""} and portrait will be lost.`;
    if (await confirmSheet(`Remove ${original.name}?`, words, "Remove", { kind: "danger" }))
      send("DELETE", `unit${query({ name: original.name })}`);
  }

  function teamChooser() {
    const { host, teams } = session.connection.me;
    const own = draft.teams.filter((team) => host || teams.includes(team));
    const choices = own.map((team) => ({ value: team, label: capitalised(team) }));
    const ask = { key: "team", label: "Team", type: "choice", choices };
    return own.length > 1 && askForm([ask], entry, { onChange: ({ team }) => (entry.team = team) }).element;
  }

  drawAll();
  gear.element.classList.add("gear");
  // The outline comes straight after the trait that calls for it.
  const kindField = gear.element.children[about.traits.findIndex((ask) => ask.key in about.hull_if)];
  kindField?.after(outlineBox);
  const remove = button("Remove", askToRemove, { icon: "bin" });
  const head = [portraitChooser(session, original.name), field("Name", name)];
  const sheet = openSheet(original.name, [head, gear.element, badgeBox, teamChooser(), trouble], {
    footer: [remove, button("Save", save, { kind: "primary" })],
  });
}
