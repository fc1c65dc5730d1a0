"""How a piece and its surroundings looked, kept so that it can be compared after the camera has moved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from calibration.camera import Floats, Image
from calibration.result import Calibration
from vision.things import Mount, Piece, Sighting
from vision.tracking import texture
from vision.tracking.outline import SQUARE, badge_centre, badge_corners, box_round, outline_px
from vision.tracking.thumbnail import (
    LOG,
    Map,
)

BADGE_PX = 24
SAME_BADGE = 0.93
# Shifts in mm and turns in degrees. A badge that fits its old pose better than these is within half of them.
NUDGES = ((2.5, 0, 0), (-2.5, 0, 0), (0, 2.5, 0), (0, -2.5, 0), (0, 0, 6), (0, 0, -6))

TOPPLE_MM = 40.0  # how far from its place a fallen figure reaches
PATCH_MM = 2.0
CHANGED = 0.12
SAME_COLOUR = 0.11
BRIGHTNESS_WEIGHT = 0.3  # so that shaded and lit ground are alike
LEAST_GROUND_SHARE = 0.025
LEAST_PIECE_MM2 = 60.0
MOST_LEFT_OVER = 0.3
MOST_COVERED_MM2 = 250.0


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

    def frame_px(self, shot: Shot) -> Floats:
        return shot.calibration.camera.pixel_from_table(self._square_mm)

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
        side_px = 2 * round(self._side_mm / PATCH_MM / 2)
        patches = (each.patch(self._square_mm, 2 * side_px) for each in (self._surroundings, shot))
        sharp = [cv2.LUT(cv2.resize(each, (side_px, side_px)), LOG) for each in patches]
        then, now = (cv2.GaussianBlur(each, (3, 3), 0) for each in sharp)
        now = now - np.median((now - then).reshape(-1, 3), axis=0)
        own = self._mask(shot, [outline_px(self._piece, self._unit, shot.calibration.camera)], len(now))
        others = self._mask(shot, others_px, len(now))
        round_it = ~own & ~others
        if not round_it.any() or (own & ~others).sum() < own.sum() / 3:
            return False
        changed = (np.abs(now - then).max(axis=2) > CHANGED) & ~others
        was_ground, is_ground = (_like(each, then[round_it]) for each in (then, now))
        piece_mm2 = _area_mm2(changed & own & ~was_ground)
        left_over_mm2 = _area_mm2(changed & ~is_ground)
        if piece_mm2 < LEAST_PIECE_MM2 or left_over_mm2 > MOST_LEFT_OVER * piece_mm2:
            return False
        return _covered_mm2(sharp[0], sharp[1], own, round_it & was_ground) < MOST_COVERED_MM2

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


def _area_mm2(mask: Map) -> float:
    return float(np.count_nonzero(mask)) * PATCH_MM**2


def _like(picture: Map, ground: Map) -> Map:
    """Where the picture has a colour that is common among the (n, 3) of the ground."""
    weigh = np.eye(3) - (1 - BRIGHTNESS_WEIGHT / np.sqrt(3)) / 3
    alike = cdist(picture.reshape(-1, 3) @ weigh, ground[:: len(ground) // 240 + 1] @ weigh) < SAME_COLOUR
    common: Map = alike.mean(axis=1) >= LEAST_GROUND_SHARE
    return common.reshape(picture.shape[:2])


def _covered_mm2(then: Map, now: Map, own: Map, round_it: Map) -> float:
    """A cover of much the ground's colour still hides its pattern, from the spot outwards."""
    textures = (texture.texture_of(cv2.cvtColor(each, cv2.COLOR_BGR2GRAY)) for each in (then, now))
    smoothed = texture.compare(*textures)[1].view(np.uint8)
    smoothed = cv2.resize(smoothed, own.shape, interpolation=cv2.INTER_NEAREST) > 0
    beyond = cv2.erode(round_it.view(np.uint8), np.ones((9, 9), np.uint8)) > 0
    _, labels = cv2.connectedComponents((smoothed | own).view(np.uint8))
    return _area_mm2(np.isin(labels, labels[own]) & beyond)
