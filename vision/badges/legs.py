"""A figure's legs, seen from one side. Its soles and waist lie under its badge by a known length,
so the nearer it is to the lens, the further from the badge they show."""

from __future__ import annotations

import cmath
import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from calibration.camera import PLATE_MM, Camera, Floats, Image
from vision.badges.badge import Badge
from vision.overhead import colours_at, pixels_of
from vision.things import BADGE_THICKNESS_MM, Mount

# Level edges of a minifigure, in mm: x forward and y left of the spot between its feet. Arms and head may be
# posed, but these stay. Each is half of the front or the back, or a side; its end is clear of the corner.
_ENDS = np.array([(4 + 1j, 4 + 7j), (-3.7 + 1j, -3.7 + 7j), (-3 + 7.5j, 3.5 + 7.5j)])
_STARTS, _STOPS = np.vstack([_ENDS, _ENDS.conj()]).T
_ROUND = np.linspace(_STARTS, _STOPS, 6, axis=1)
SOLE_MM, WAIST_MM = 0.9, 16.3  # as they seem: studs and shade hide the lowest of a sole
EDGES_MM = np.vstack([_ROUND, _ROUND])
LEVELS_MM = np.repeat([SOLE_MM, WAIST_MM], len(_ROUND))[:, None]
OUTWARD = np.tile([1, -1, 1j, 1, -1, -1j], 2)

LEAST_SLOPE = 0.35  # of the ray: from more nearly above, the legs say nothing, and looking takes time
FULL_SLOPE = 0.3  # across an edge: the face above it shows too little from any steeper
UNDER_BADGE_MM = 9.0  # from its centre, a badge hides this much
NEARER = np.linspace(-0.08, 0.08, 49)  # shares of the distance that the badge's size gives
STEP_PX = 0.7  # either side of an edge
FAINT_LEVELS = 8.0  # a step no bolder counts for half, as where scenery hides the legs
EDGE_WORTH = 2.4  # in the logarithm of odds, fitted to rendered figures
LEVER_MM = 40.0  # from the badge down to those edges, on the mean
MOUNT_ERROR_MM, LEAN_MM = 0.4, 0.3  # a real badge sits a little higher than told, or to one side


def leg_costs(image: Image, camera: Camera, badge: Badge, mount: Mount, heights_mm: Floats) -> Floats:
    """What the legs say of each height of the feet, on the scale of squared errors. 0 says nothing."""
    turn = cmath.rect(1, badge.heading)
    slope = badge.slope(camera) / turn
    if abs(slope) < LEAST_SLOPE:
        return np.zeros(len(heights_mm))
    top_mm = badge.height_mm(camera)[0]
    tried_mm = top_mm - mount.height_mm + NEARER * (camera.position_mm[2] - top_mm)
    levels_mm = LEVELS_MM + PLATE_MM * any(mount.offset_mm)  # a banner or a base stands it on a plate
    ends_mm = tried_mm[[0, -1], None, None]
    far, near = pixels_of(camera, badge.feet(camera, mount, ends_mm) + EDGES_MM * turn, ends_mm + levels_mm)
    steps = _steps(image, np.linspace(far, near, len(NEARER)))
    boldness = steps / (steps.max(0) + FAINT_LEVELS)
    odds = np.exp(EDGE_WORTH * boldness @ _in_view(slope, mount, levels_mm))
    slack = math.hypot(MOUNT_ERROR_MM, LEAN_MM / abs(slope)) / LEVER_MM
    odds = gaussian_filter1d(odds, slack / (NEARER[1] - NEARER[0]), mode="nearest")
    costs: Floats = np.interp(heights_mm, tried_mm, -2 * np.log(odds / odds.mean()))
    return costs


def _steps(image: Image, pixels: Floats) -> Floats:
    """From complex (heights, edges, points): by how many levels the colour changes across each edge."""
    along = pixels[..., -1:] - pixels[..., :1]
    across = 1j * STEP_PX * along / abs(along)
    one, other = (colours_at(image, pixels + way * across).mean(2) for way in (1, -1))
    steps: Floats = np.linalg.norm(one - other, axis=-1)
    return steps


def _in_view(slope: complex, mount: Mount, levels_mm: Floats) -> Floats:
    """From 0 to 1 for each edge: it faces the lens, and the badge is not in the way."""
    rise_mm = mount.height_mm - BADGE_THICKNESS_MM - levels_mm
    passes = EDGES_MM - complex(*mount.offset_mm) + slope * rise_mm
    beside = (np.maximum(abs(passes.real), abs(passes.imag)) > UNDER_BADGE_MM).mean(1)
    shares: Floats = beside * np.clip((slope / OUTWARD).real / FULL_SLOPE, 0, 1)
    return shares
