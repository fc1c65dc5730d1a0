"""Tells a badge that a unit carries from a spare one, and from tiles that merely look like one."""

from __future__ import annotations

import math
from collections.abc import Sequence

from shapely import Point

from calibration.camera import BRICK_MM, PLATE_MM, STUD_MM, Camera
from calibration.result import Calibration
from vision.badges.badge import APARTNESS, Badge
from vision.badges.feet import Floor
from vision.badges.search import PLANE_MM

LYING_MM = (PLATE_MM, 2 * PLATE_MM, BRICK_MM)  # the tops of tiles on the board, a plate or a brick
ON_STUDS_MM = 1.6  # tiles this near the grid may be pressed on to it
NEAR_STUDS_MM = 2.4  # and this near, if one is missing: that leaves their size and place far less sure
BARE_GROUND = 0.2  # the contrast that studs and noise reach
# On the scale of `Badge.size_misfit`:
FIGURE_WORTH = 50.0  # of contrast beyond that
LEAST_BENEFIT = 2.5  # a figure may be hidden by its helmet and badge, or be the colour of the ground
MOST_BENEFIT = 13.0  # however plain the figure, which a shadow can pass for
ON_STUDS_BENEFIT = 1.0  # where tiles may well lie: in line with the studs, or anywhere on a bare table
BENEFIT_PER_MM = 3.2  # off the studs, where lying tiles seldom are
RAISED_BENEFIT, LOW_BENEFIT = -1.5, 3.0  # on the studs and like the ground; a low badge's size says little
CORNER_MM = 1.5 * STUD_MM  # about how far a badge's corners are from its centre


def looks_like_scenery(
    badge: Badge, z_mm: float, calibration: Calibration, floors: Sequence[Floor], figure: float = math.inf
) -> bool:
    """Is this, said to be a badge `z_mm` high, better explained by tiles that lie on the board or a wall?

    `figure` is the contrast of the figure that should carry it. Where none shows, its size decides.
    """
    camera = calibration.camera
    most_benefit = max(LEAST_BENEFIT, (figure - BARE_GROUND) * FIGURE_WORTH)
    lying_mm = list(LYING_MM)
    for floor in floors:
        spot = badge.over(camera, floor.height_mm)
        if not floor.guessed and floor.top.distance(Point(spot.real, spot.imag)) <= STUD_MM / 2:
            lying_mm += [floor.height_mm, floor.height_mm + PLATE_MM]
    misfit = badge.size_misfit(camera, z_mm)
    for low_mm in lying_mm:
        benefit = min(most_benefit, _benefit_of_doubt(badge, calibration, low_mm, z_mm, figure))
        if badge.size_misfit(camera, low_mm) + benefit < misfit:
            return True
    return False


def could_be_decoration(badge: Badge, calibration: Calibration) -> bool:
    """For a badge of unknown height: it may lie on the board, among other tiles or with one tile missing."""
    suspect = badge.apartness <= APARTNESS or badge.inlaid
    high_mm = max(PLANE_MM, badge.height_mm(calibration.camera)[0])
    return suspect and looks_like_scenery(badge, high_mm, calibration, ())


def _benefit_of_doubt(
    badge: Badge, calibration: Calibration, low_mm: float, z_mm: float, figure: float
) -> float:
    """By how much its size must speak for lying `low_mm` high, before that is believed."""
    off_studs_mm = _off_studs_mm(badge, calibration.camera, low_mm) if calibration.studded else math.inf
    on_studs = off_studs_mm < ON_STUDS_MM
    # Tiles that fit the studs at a height which their size rules out do so by chance.
    lies_there = badge.size_misfit(calibration.camera, low_mm) < MOST_BENEFIT
    if on_studs and badge.inlaid and lies_there:
        return -math.inf
    if badge.apartness > APARTNESS:
        return min(MOST_BENEFIT, ON_STUDS_BENEFIT + BENEFIT_PER_MM * off_studs_mm)
    # Three tiles and the ground beside them make a convincing badge, most often of three colours.
    three_colours = len(set(badge.code)) < 4
    if three_colours and figure < BARE_GROUND and off_studs_mm < NEAR_STUDS_MM:
        return -math.inf
    if not on_studs:
        return MOST_BENEFIT if calibration.studded else ON_STUDS_BENEFIT
    if three_colours and lies_there:
        return -math.inf
    return RAISED_BENEFIT if z_mm - low_mm > BRICK_MM else LOW_BENEFIT


def _off_studs_mm(badge: Badge, camera: Camera, z_mm: float) -> float:
    """How far its corners are from the corners between studs, if it is `z_mm` high."""
    spot = badge.over(camera, z_mm)
    twist_mm = math.remainder(badge.heading, math.pi / 2) * CORNER_MM
    return math.hypot(math.remainder(spot.real, STUD_MM), math.remainder(spot.imag, STUD_MM), twist_mm)
