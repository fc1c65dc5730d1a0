"""A first outline for a vehicle, from the scenery that was made of it before it was enrolled."""

from __future__ import annotations

import math
from collections.abc import Sequence

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from rules.roster import Entry
from rules.table import PLATE_MM, STUD_MM, Pose, Value, Wall
from server.setup.scenery import covered, footprint
from vision import codes
from vision.things import BADGE_THICKNESS_MM

GAP_MM = 22.0  # round its badge, a scan takes a vehicle for a figure and leaves it out
JOIN_MM = 6.0  # parts within twice this of each other are one vehicle's
LONGEST_STUDS = 32  # anything longer is a castle that it stands on or against
FEWEST_STUDS = 5  # any shorter, and the scan shows too little of it
PLAINLY_LONGER = 1.2  # sideways than forwards: then its badge was read from the wrong side


class Hull(Value):
    """The keys of a roster's entry."""

    badge: str
    hull_studs: tuple[float, float]
    badge_offset_studs: tuple[float, float]
    badge_height_mm: float


def scanned_hull(entry: Entry, pose: Pose, walls: Sequence[Wall]) -> Hull | None:
    """`entry` is still a figure, seen at `pose`. None where the scenery there is nothing like a vehicle."""
    if entry.badge is None:
        return None
    moved = affinity.translate(covered(walls), -pose.x_mm, -pose.y_mm)
    ahead = affinity.rotate(moved, -pose.heading_deg, (0, 0))
    ahead = affinity.translate(ahead, *(-STUD_MM * studs for studs in entry.badge_offset_studs))
    reach_mm = LONGEST_STUDS * STUD_MM
    near = ahead & shapely.box(-reach_mm, -reach_mm, reach_mm, reach_mm)
    joined = shapely.get_parts(near.buffer(JOIN_MM) | shapely.Point(0, 0).buffer(GAP_MM))
    own = near & next(part for part in joined if part.intersects(shapely.Point(0, 0)))
    own |= shapely.box(-STUD_MM, -STUD_MM, STUD_MM, STUD_MM)  # the badge
    # Starting one tile further clockwise makes the old right side the front.
    along, across = _along_the_middle(own), _along_the_middle(affinity.rotate(own, 90, (0, 0)))
    quarters, body = (1, across) if _length_mm(across) > PLAINLY_LONGER * _length_mm(along) else (0, along)
    back_mm, right_mm, front_mm, left_mm = body.bounds
    back, front = round(back_mm / STUD_MM), round(front_mm / STUD_MM)
    width = 2 * math.ceil(max(left_mm, -right_mm) / STUD_MM)  # upward: a scan misses the wheels
    if not FEWEST_STUDS <= max(front - back, width) <= LONGEST_STUDS:
        return None
    top_mm = BADGE_THICKNESS_MM if _is_on_top(pose, walls) else entry.badge_top_mm
    return Hull(
        badge=codes.turns(entry.badge)[quarters],
        hull_studs=(front - back, width),
        badge_offset_studs=(-(front + back) / 2, 0),
        badge_height_mm=round(pose.z_mm + top_mm, 1),
    )


def _is_on_top(pose: Pose, walls: Sequence[Wall]) -> bool:
    """The figure was stood on the vehicle's roof for want of room, so the roof is where its badge lies."""
    near = shapely.Point(pose.spot).buffer(GAP_MM + JOIN_MM)
    tops_mm = [wall.height_mm for wall in walls if footprint(wall).intersects(near)]
    return bool(tops_mm) and abs(max(tops_mm) - pose.z_mm) < PLATE_MM


def _along_the_middle(shape: BaseGeometry) -> BaseGeometry:
    """Badges sit on the centre line, so what sticks out on one side only is a tree or a wall beside it."""
    back, right, front, left = shape.bounds
    half_mm = min(left, -right)
    return shape & shapely.box(back, -half_mm, front, half_mm)


def _length_mm(shape: BaseGeometry) -> float:
    back, _, front, _ = shape.bounds
    return front - back
