// Plane geometry for drawing and for fingers. A spot is [x, y].

export const spotOf = (pose) => [pose.x_mm, pose.y_mm];
export const placeAt = ([x, y]) => ({ x_mm: x, y_mm: y });
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const midpoint = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const times = ([x, y], factor) => [x * factor, y * factor];
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const headingDeg = (from, to) => (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;

export function rotated([x, y], degrees) {
  const radians = (degrees * Math.PI) / 180;
  return [x * Math.cos(radians) - y * Math.sin(radians), x * Math.sin(radians) + y * Math.cos(radians)];
}

/** The lowest and the highest corner of the box round `spots`. */
export function bounds(spots) {
  const extreme = (pick) => spots.reduce((best, [x, y]) => [pick(best[0], x), pick(best[1], y)]);
  return [extreme(Math.min), extreme(Math.max)];
}

export function rectangle([x, y], [width, height]) {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

/** From a spot to a unit's feet, or to its outline: 0 inside it. */
export function gapToUnit(spot, unit) {
  const [forward, left] = rotated(minus(spot, spotOf(unit.pose)), -(unit.pose.heading_deg ?? 0));
  const [length, width] = unit.hull_mm ?? [0, 0];
  return Math.hypot(Math.max(Math.abs(forward) - length / 2, 0), Math.max(Math.abs(left) - width / 2, 0));
}

/** Whether a spot is inside rings that are filled even-odd. */
export function isInside([x, y], rings) {
  const crossings = rings.flatMap((ring) =>
    ring.filter(([ax, ay], index) => {
      const [bx, by] = ring[(index + 1) % ring.length];
      return ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay);
    }),
  );
  return crossings.length % 2 === 1;
}
