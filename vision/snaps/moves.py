"""Has a unit moved, or is it only seen from another side?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from calibration.camera import Floats
from vision.badges.feet import roof
from vision.things import Piece, Sighting, Wall
from vision.tracking.outline import badge_centre, turn_deg, with_turret
from vision.walls import footprint

SAME_PLACE_MM = 4.0  # half a stud: two handheld calibrations differ by less
SAME_HEADING_DEG = 12.0  # a badge seen from low down is a few degrees out
LIFTED_MM = 24.0  # from any floor, upwards or sideways: more than a height from one photo is out by
HEIGHT_ERRORS = 3.5  # how many standard errors a height may have been out
LEAST_HEIGHT_DOUBT_MM = 7.0  # a plate underfoot goes unnoticed, and so does a helmet
HEIGHTS_TRIED = 41  # along a ray: steps well under SAME_PLACE_MM


@dataclass(frozen=True, eq=False)
class Fix:
    """A unit as one photo showed it. Its badge is on the ray from the lens, but maybe higher or lower."""

    unit: Sighting
    lens_mm: Floats
    height_error_mm: float


def revised(piece: Piece, held: Sighting, last: Fix | None, now: Fix) -> Sighting:
    """The unit in the light of a new photo, with exactly the numbers of `held` for what has not moved.

    `last` is the fix that `held` came from, if it came from one.
    """
    unit = now.unit
    turned = abs(turn_deg(held.heading_deg, unit.heading_deg)) > SAME_HEADING_DEG
    if turned or not _same_place(piece, last or Fix(held, now.lens_mm, 0.0), now):
        return with_turret(unit, held)
    aim_deg, was_deg = unit.turret_heading_deg, held.turret_heading_deg
    if aim_deg is None or (was_deg is not None and abs(turn_deg(was_deg, aim_deg)) <= SAME_HEADING_DEG):
        aim_deg = was_deg
    return replace(held, turret_heading_deg=aim_deg, seen=True)


def is_in_the_air(
    unit: Sighting, walls: Sequence[Wall], vehicles: Sequence[Piece], units: Mapping[str, Sighting]
) -> bool:
    """Whether it is raised with nothing under it, as in a hand."""
    if unit.z_mm < LIFTED_MM:
        return False
    floors = [footprint(wall) for wall in walls if wall.guessed or wall.height_mm > unit.z_mm - LIFTED_MM]
    floors += [
        roof(piece, units[piece.name]).top for piece in vehicles if piece.name in units.keys() - {unit.name}
    ]
    return not shapely.dwithin(floors, shapely.Point(unit.x_mm, unit.y_mm), LIFTED_MM).any()


def _same_place(piece: Piece, one: Fix, other: Fix) -> bool:
    """Whether the two rays meet, at a height that either allows."""
    centres = [badge_centre(fix.unit, piece.badge) for fix in (one, other)]
    doubts_mm = [max(LEAST_HEIGHT_DOUBT_MM, HEIGHT_ERRORS * fix.height_error_mm) for fix in (one, other)]
    for own, doubt_mm in zip(centres, doubts_mm, strict=True):
        heights_mm = own[2] + np.linspace(-doubt_mm, doubt_mm, HEIGHTS_TRIED)[:, None]
        first, second = (
            centre + (fix.lens_mm - centre) * (heights_mm - centre[2]) / (fix.lens_mm[2] - centre[2])
            for fix, centre in zip((one, other), centres, strict=True)
        )
        if np.linalg.norm(first - second, axis=1).min() <= SAME_PLACE_MM:
            return True
    return False
