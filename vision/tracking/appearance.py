"""How a piece and its surroundings looked, kept so that it can be compared after the camera has moved."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera import STUD_MM, Floats, Image
from calibration.result import Calibration
from vision.overhead import colours_at, pixels_of
from vision.things import Mount, Piece, Sighting
from vision.tracking import spot
from vision.tracking.outline import SQUARE, badge_centre, box_round, outline_px
from vision.tracking.thumbnail import Box, Map

BADGE_PX = 24  # about as fine as a webcam sees one
_STEPS_MM = (np.arange(BADGE_PX) + 0.5) * 2 * STUD_MM / BADGE_PX - STUD_MM
BADGE_POINTS_MM = (_STEPS_MM[:, None] + 1j * _STEPS_MM).ravel()
SAME_BADGE = 0.93  # a correlation
# Shifts in mm and turns in degrees. A badge that fits its old pose better than these is within half of them.
NUDGES = np.array([(0, 0, 0), (2.5, 0, 0), (-2.5, 0, 0), (0, 2.5, 0), (0, -2.5, 0), (0, 0, 6), (0, 0, -6)])

AVERAGED_MM = 70.0  # round a look, for the surroundings of a piece that is found at its edge
TOPPLE_MM = 40.0  # how far from its place a fallen figure reaches
CUT_MARGIN_PX = 4  # so that a patch can be sampled right up to its edge
OUTLINE_SLACK = np.ones((5, 5), np.uint8)  # 2 mm all round, since an outline is only a box


@dataclass(frozen=True, eq=False)
class Picture:
    """A frame, or a part of one."""

    image: Image
    calibration: Calibration
    corner_px: tuple[int, int] = (0, 0)

    def averaged(self, earlier: Image, boxes: Sequence[Box]) -> Picture:
        """With less noise round the boxes, or all over if there are none. What rests is in both frames."""
        if not boxes:
            return replace(self, image=cv2.addWeighted(self.image, 0.5, earlier, 0.5, 0))
        image, margin_px = self.image.copy(), AVERAGED_MM * self.calibration.stud_px / STUD_MM
        for box in boxes:
            left, top, right, bottom = np.maximum(box_round(np.reshape(box, (2, 2)), margin_px), 0).tolist()
            part = np.s_[top:bottom, left:right]
            image[part] = cv2.addWeighted(self.image[part], 0.5, earlier[part], 0.5, 0)
        return replace(self, image=image)

    def cut(self, corners_mm: Floats) -> Picture:
        left, top, right, bottom = np.maximum(box_round(self._pixels(corners_mm), CUT_MARGIN_PX), 0).tolist()
        height, width = self.image.shape[:2]
        left, top = min(left, width - 1), min(top, height - 1)
        part = self.image[top : max(bottom, top + 1), left : max(right, left + 1)].copy()
        return Picture(part, self.calibration, (left, top))

    def patch(self, corners_mm: Floats, side_px: int) -> Image:
        """A square of the table, straightened."""
        warp = self.patch_from_pixel(corners_mm, side_px, self.corner_px)
        return cv2.warpPerspective(self.image, warp, (side_px, side_px), borderMode=cv2.BORDER_REPLICATE)

    def patch_from_pixel(self, corners_mm: Floats, side_px: int, corner_px: tuple[int, int] = (0, 0)) -> Map:
        pixels, square = self._pixels(corners_mm) - corner_px, (SQUARE + 1) * side_px / 2 - 0.5
        return cv2.getPerspectiveTransform(pixels.astype(np.float32), square.astype(np.float32))

    def _pixels(self, points_mm: Floats) -> Floats:
        return self.calibration.camera.pixel_from_table(points_mm)


class Appearance:
    def __init__(self, picture: Picture, piece: Piece, unit: Sighting) -> None:
        self._piece, self._unit = piece, unit
        self._side_mm = round(2 * TOPPLE_MM + max(piece.hull_mm or (0,)) + piece.badge.height_mm / 2)
        camera = picture.calibration.camera
        middle = camera.table_from_pixel(outline_px(piece, unit, camera).mean(axis=0), unit.z_mm)
        self._square_mm = np.column_stack([middle + SQUARE * self._side_mm / 2, np.full(4, unit.z_mm)])
        self._surroundings = self._badges = picture.cut(self._square_mm)
        self._first_patterns: dict[tuple[float, ...], Floats] = {}  # by a badge's centre and heading

    def frame_px(self, picture: Picture) -> Floats:
        return picture.calibration.camera.pixel_from_table(self._square_mm)

    def see_again(self, picture: Picture) -> None:
        """The badges keep their first look, so that small shifts add up."""
        self._surroundings = picture.cut(self._square_mm)

    def in_place(self, picture: Picture, mount: Mount, heading_deg: float) -> bool:
        centre = badge_centre(self._unit, mount)
        if (pose := (*centre, heading_deg)) not in self._first_patterns:
            self._first_patterns[pose] = _patterns(self._badges, centre, heading_deg, NUDGES[:1])[0]
        likeness, *nudged = _patterns(picture, centre, heading_deg, NUDGES) @ self._first_patterns[pose]
        return bool(likeness > SAME_BADGE and likeness >= max(nudged))

    def plainly_empty(self, picture: Picture, others_px: Sequence[Floats]) -> bool:
        side_px = self._side_mm
        then, now = (each.patch(self._square_mm, side_px) for each in (self._surroundings, picture))
        own = self._mask(picture, [outline_px(self._piece, self._unit, picture.calibration.camera)], side_px)
        others = self._mask(picture, others_px, side_px)
        return spot.plainly_empty(then, now, own, others, picture.calibration.studded)

    def _mask(self, picture: Picture, outlines_px: Sequence[Floats], side_px: int) -> Map:
        warp = picture.patch_from_pixel(self._square_mm, side_px)
        mask = np.zeros((side_px, side_px), np.uint8)
        for outline in outlines_px:
            corners = cv2.perspectiveTransform(outline[None], warp)[0]
            cv2.fillPoly(mask, [np.round(corners).astype(np.int32)], 1)
        return cv2.dilate(mask, OUTLINE_SLACK) > 0


def _patterns(picture: Picture, centre_mm: Floats, heading_deg: float, nudges: Floats) -> Floats:
    """For each nudge, a badge's tiles as a unit vector, without the light's strength and colour."""
    turns = np.exp(1j * np.radians(heading_deg + nudges[:, 2:]))
    offsets_mm = (nudges[:, :2] @ (1, 1j))[:, None] + turns * BADGE_POINTS_MM
    spots_mm = complex(*centre_mm[:2]) + np.array([0, 1, 1j])
    here, right, up = pixels_of(picture.calibration.camera, spots_mm, centre_mm[2]) - complex(
        *picture.corner_px
    )
    pixels = here + offsets_mm.real * (right - here) + offsets_mm.imag * (up - here)
    squares = colours_at(picture.image, pixels).reshape(-1, BADGE_PX, BADGE_PX, 3)
    tiles = np.array([cv2.blur(square, (3, 3)) for square in squares])
    tiles = (tiles / (np.array([cv2.mean(each)[:3] for each in tiles])[:, None, None] + 1)).reshape(
        len(nudges), -1
    )
    tiles -= tiles.mean(axis=1, keepdims=True)
    patterns: Floats = tiles / (np.linalg.norm(tiles, axis=1, keepdims=True) + 1e-9)
    return patterns
