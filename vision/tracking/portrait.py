"""How a piece and its surroundings looked, kept so that it can be compared after the camera has moved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from calibration.camera import STUD_MM, Floats, Image
from calibration.result import Calibration
from vision.things import Mount, Piece, Sighting
from vision.tracking.outline import SQUARE, badge_centre, badge_corners, box_round, outline_px
from vision.tracking.thumbnail import LOG, Map

BADGE_PX = 24
SAME_BADGE = 0.93
# Shifts in mm and turns in degrees. A badge that fits its old pose better than these is within half of them.
NUDGES = ((2.5, 0, 0), (-2.5, 0, 0), (0, 2.5, 0), (0, -2.5, 0), (0, 0, 6), (0, 0, -6))

TOPPLE_MM = 40.0  # how far from its place a fallen figure reaches
PATCH_MM = 1.0
CHANGED = 0.12
SAME_COLOUR = 0.11
BRIGHTNESS_WEIGHT = 0.3  # so that shaded and lit ground are alike
LEAST_GROUND_SHARE = 0.025
LEAST_PIECE_MM2 = 60.0
MOST_LEFT_OVER = 0.3
SAME_STUDS = 0.3


@dataclass(frozen=True, eq=False)
class Shot:
    """A frame, or a part of one."""

    image: Image
    calibration: Calibration
    corner_px: tuple[int, int] = (0, 0)

    def cut(self, corners_mm: Floats) -> Shot:
        left, top, right, bottom = np.maximum(box_round(self._pixels(corners_mm), 4), 0).tolist()
        height, width = self.image.shape[:2]
        left, top = min(left, width - 1), min(top, height - 1)
        part = self.image[top : max(bottom, top + 1), left : max(right, left + 1)].copy()
        return Shot(part, self.calibration, (left, top))

    def patch(self, corners_mm: Floats, side_px: int) -> Image:
        """A square of the table, straightened."""
        warp = self.patch_from_pixel(corners_mm, side_px, self.corner_px)
        return cv2.warpPerspective(self.image, warp, (side_px, side_px), borderMode=cv2.BORDER_REPLICATE)

    def patch_from_pixel(self, corners_mm: Floats, side_px: int, corner_px: tuple[int, int] = (0, 0)) -> Map:
        pixels, square = self._pixels(corners_mm) - corner_px, (SQUARE + 1) * side_px / 2 - 0.5
        return cv2.getPerspectiveTransform(pixels.astype(np.float32), square.astype(np.float32))

    def _pixels(self, points_mm: Floats) -> Floats:
        return self.calibration.camera.pixel_from_table(points_mm)


class Portrait:
    def __init__(self, shot: Shot, piece: Piece, unit: Sighting) -> None:
        self._piece, self._unit = piece, unit
        self._side_mm = 2 * TOPPLE_MM + max(piece.hull_mm or (0,)) + piece.badge.height_mm / 2
        camera = shot.calibration.camera
        middle = camera.table_from_pixel(outline_px(piece, unit, camera).mean(axis=0), unit.z_mm)
        self._square_mm = np.column_stack([middle + SQUARE * self._side_mm / 2, np.full(4, unit.z_mm)])
        self._surroundings = self._badges = shot.cut(self._square_mm)

    def see_again(self, shot: Shot) -> None:
        """The badges keep their first look, so that small shifts add up."""
        self._surroundings = shot.cut(self._square_mm)

    def in_place(self, shot: Shot, mount: Mount, heading_deg: float) -> bool:
        centre = badge_centre(self._unit, mount)
        then = _pattern(self._badges, centre, heading_deg)
        likeness = float(then @ _pattern(shot, centre, heading_deg))
        return likeness > SAME_BADGE and all(
            likeness >= then @ _pattern(shot, centre + np.array([x_mm, y_mm, 0]), heading_deg + turn_deg)
            for x_mm, y_mm, turn_deg in NUDGES
        )

    def plainly_empty(self, shot: Shot, others_px: Sequence[Floats]) -> bool:
        """Whether the piece gave way to the ground round it, and not to a cover or its fallen self."""
        side_px = round(self._side_mm / PATCH_MM)
        fine = [cv2.LUT(each.patch(self._square_mm, side_px), LOG) for each in (self._surroundings, shot)]
        then, now = (cv2.blur(each, (5, 5))[::2, ::2] for each in fine)
        now = now - np.median((now - then).reshape(-1, 3), axis=0)
        own = self._mask(shot, [outline_px(self._piece, self._unit, shot.calibration.camera)], len(now))
        others = self._mask(shot, others_px, len(now))
        round_it = ~own & ~others
        if not round_it.any() or (own & ~others).sum() < own.sum() / 3:
            return False
        changed = (np.abs(now - then).max(axis=2) > CHANGED) & ~others
        piece_mm2 = _foreign_mm2(then[changed & own], then[round_it])
        left_over_mm2 = _foreign_mm2(now[changed], then[round_it])
        if piece_mm2 < LEAST_PIECE_MM2 or left_over_mm2 > MOST_LEFT_OVER * piece_mm2:
            return False
        return not shot.calibration.studded or _same_studs(fine[0], fine[1], round_it & ~changed)

    def _mask(self, shot: Shot, outlines_px: Sequence[Floats], side_px: int) -> Map:
        warp = shot.patch_from_pixel(self._square_mm, side_px)
        mask = np.zeros((side_px, side_px), np.uint8)
        for outline in outlines_px:
            corners = cv2.perspectiveTransform(outline[None], warp)[0]
            cv2.fillPoly(mask, [np.round(corners).astype(np.int32)], 1)
        return cv2.dilate(mask, np.ones((3, 3), np.uint8)) > 0


def _pattern(shot: Shot, centre_mm: Floats, heading_deg: float) -> Floats:
    """A badge's tiles as a unit vector, without the light's strength and colour."""
    tiles = shot.patch(badge_corners(centre_mm, heading_deg), BADGE_PX).astype(float)
    tiles = cv2.blur(tiles, (3, 3)).reshape(-1, 3)
    tiles = (tiles / (tiles.mean(axis=0) + 1)).ravel()
    tiles -= tiles.mean()
    pattern: Floats = tiles / (np.linalg.norm(tiles) + 1e-9)
    return pattern


def _foreign_mm2(colours: Map, ground: Map) -> float:
    """The area of those (n, 3) colours that are rare on the ground."""
    weigh = np.eye(3) - (1 - BRIGHTNESS_WEIGHT / np.sqrt(3)) / 3
    alike = cdist(colours @ weigh, ground[:: len(ground) // 400 + 1] @ weigh) < SAME_COLOUR
    return float((alike.mean(axis=1) < LEAST_GROUND_SHARE).sum() * (2 * PATCH_MM) ** 2)


def _same_studs(then: Map, now: Map, where: Map) -> bool:
    """A cover of the ground's own colour hides the studs round the spot too."""
    stud_px = round(STUD_MM / PATCH_MM)
    greys = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (then, now))
    before, after = ((cv2.blur(g, (2, 2)) - cv2.blur(g, (stud_px, stud_px)))[::2, ::2][where] for g in greys)
    return bool(before @ after > SAME_STUDS * np.linalg.norm(before) * np.linalg.norm(after))
