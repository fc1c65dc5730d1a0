// The three ways for a figure to carry its badge.

import { el } from "../../shared/dom.js";
import { capitalised } from "../../shared/teams.js";

const HOW = {
  hat: "Press the badge onto the figure's head, or stick it on a helmet with putty.",
  banner:
    "Stand the figure on the front of a 2×4 plate. Stack five 1×2 bricks on its last row, and put the badge on top, reaching forward.",
  base: "Stand the figure on the front of a 2×4 plate, and put the four tiles on its last two rows. Walls often hide this one.",
};
const HAT_HEIGHTS_MM = [null, 44.8, 48.8];

export function mountChooser(chosen, choose) {
  const option = (name) => {
    const picture = el("img", {
      src: `/web/setup/pictures/mount-${name}.svg`,
      alt: "",
      width: 165,
      height: 190,
    });
    return el(
      "button",
      { class: "pick", "aria-pressed": name === chosen, onclick: () => choose(name) },
      picture,
      capitalised(name),
    );
  };
  return [
    el(
      "div",
      { class: "mounts", role: "group", "aria-label": "How the badge is worn" },
      Object.keys(HOW).map(option),
    ),
    el("p", { class: "help" }, HOW[chosen] ?? "This one is built its own way."),
  ];
}

/** The name of the mount that a roster entry has, if it is one of the three. */
export function mountOf(entry, mounts) {
  const fitsHeight = ({ badge_height_mm: height }) =>
    height ? height === entry.badge_height_mm : HAT_HEIGHTS_MM.includes(entry.badge_height_mm);
  return mounts.find(
    (mount) => fitsHeight(mount) && String(mount.badge_offset_studs) === String(entry.badge_offset_studs),
  )?.name;
}

/** The roster keys that a mount sets. */
export function mountKeys(name, mounts) {
  const { badge_height_mm, badge_offset_studs } = mounts.find((mount) => mount.name === name);
  return { badge_height_mm, badge_offset_studs };
}
