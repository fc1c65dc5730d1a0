"""Notices walls being rebuilt: changes that no piece or hand explains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration import debug
from calibration.camera import STUD_MM, Image
from calibration.result import Calibration
from vision.dice import DIE_MM, Die
from vision.things import Piece, Sighting, Wall, WallTap
from vision.tracking import texture
from vision.tracking.activity import Activity, Changes
from vision.tracking.appearance import Picture
from vision.tracking.outline import SQUARE
from vision.tracking.revision import Revision
from vision.tracking.spot import NO_STUDS, stud_strength
from vision.tracking.thumbnail import (
    LEAST_DIFFERENCE,
    LOG,
    Box,
    Map,
    Thumbnail,
    ThumbnailGrid,
    area_mm2,
    grow,
)
from vision.walls import Bounds, changed, find_walls, footprint

SETTLE_S = 1.2  # longer than for a piece, since a wall is built brick by brick
RESTING_ARM_S = 45.0  # nobody keeps still for longer
CHECK_EVERY_S = 0.3  # a small part of SETTLE_S
MARGIN_MM = 16.0  # changes this near belong to one wall, or to the hand beside them
PIECE_MEMORY_S, SHADOW_MM = 5.0, 24.0  # a piece explains change for this long, and as far as its shadow
LEAST_CHANGE_MM2 = 120.0  # about two studs
SAME_STUDS = 0.6  # where this share of the fine pattern still shows, only the light has changed
TALL_WALL_MM = 100.0  # a change in the picture may be this high above its ground
CONTEXT_MM = 50.0  # round a missing wall, for the look of the ground's studs
TAP_DIFFERENCE = 2 * LEAST_DIFFERENCE  # a tapped pixel that changes by more shows something else now


@dataclass(frozen=True)
class Movables:
    """What is on the table and is no scenery."""

    pieces: Sequence[Piece]
    units: Sequence[Sighting]  # with the figures that have no badge
    dice: Sequence[Die]

    @property
    def figures_astray(self) -> bool:
        """Whether a figure may stand, or lie, where we don't know of it."""
        seen = {unit.name for unit in self.units if unit.seen}
        return seen != {piece.name for piece in self.pieces} or not all(unit.seen for unit in self.units)


class Rebuilding:
    def __init__(
        self, before: Image, grid: ThumbnailGrid, walls: Sequence[Wall], taps: Sequence[WallTap]
    ) -> None:
        self.revision = Revision(walls)
        self.before = before.copy()  # the last frame in which all had settled
        self.units_before: Sequence[Sighting] | None = None
        self._before_is_old = False
        thumbnail = Thumbnail(before, grid)
        self._taps = {tap: _look_at(tap, thumbnail, grid) for tap in taps}
        self._changes = Changes(thumbnail, LEAST_DIFFERENCE)
        self._checked_s = -np.inf

    def is_due(self, t_s: float) -> bool:
        return t_s - self._checked_s >= CHECK_EVERY_S

    def offer(
        self, picture: Picture, activity: Activity, movables: Movables, t_s: float
    ) -> tuple[Wall, ...] | None:
        self._checked_s, grid, known = t_s, activity.grid, self.revision.walls
        if self.units_before is None:
            self.units_before = movables.units
        pending = self._changes.pending(activity)
        astir = activity.stirring(SETTLE_S) | activity.hands
        if (pending & (1 - astir)).any():
            astir |= _reaching_in(pending & activity.stirring(RESTING_ARM_S))
        change = self._changes.take(activity, grow(astir, MARGIN_MM), pending)
        if change.any():
            self._before_is_old, camera = True, picture.calibration.camera
            dice = grid.paint(
                camera.pixel_from_table([(die.x_mm, die.y_mm, DIE_MM / 2)]) for die in movables.dice
            )
            explained = activity.near_pieces(PIECE_MEMORY_S, SHADOW_MM) | grow(dice, SHADOW_MM)
            unexplained = change & (1 - explained) & grow(grid.board, MARGIN_MM)
            if area_mm2(unexplained) >= LEAST_CHANGE_MM2:
                debug.show("tracker: change that no piece explains", lambda: unexplained * 255)
                shows, _ = texture.compare(Thumbnail(self.before, grid).texture, activity.thumbnail.texture)
                for box in grid.boxes(unexplained, MARGIN_MM, LEAST_CHANGE_MM2):
                    (x0, y0), (x1, y1) = grid.cells(np.reshape(box, (2, 2)))
                    if area_mm2((unexplained & ~shows)[y0:y1, x0:x1]) >= LEAST_CHANGE_MM2:
                        self._examine(picture, box, activity, movables, shows)
        if self._before_is_old and area_mm2(astir & grid.board) < LEAST_CHANGE_MM2:
            self.before, self._before_is_old = picture.image.copy(), False
            self.units_before = movables.units
        return None if self.revision.walls is known else self.revision.walls

    def _good_taps(self, activity: Activity) -> list[WallTap]:
        """A tap gives the colour at its pixel, which is no longer a wall's if that was moved or covered."""
        return [
            tap
            for tap, look in self._taps.items()
            if np.abs(_look_at(tap, activity.thumbnail, activity.grid) - look).max() < TAP_DIFFERENCE
        ]

    def _examine(
        self, picture: Picture, box: Box, activity: Activity, movables: Movables, shows: Map
    ) -> None:
        """`shows` masks where the fine pattern of studs or grain is as it was."""
        stirred, known = _ground_under(box, picture.calibration), self.revision.walls
        region, calibration, pieces = stirred.bounds, picture.calibration, movables.pieces
        taps, grid = self._good_taps(activity), activity.grid
        fresh = find_walls(picture.image, calibration, taps, pieces, movables.units, region)
        if not changed(known, fresh, region):
            return
        before = find_walls(self.before, calibration, taps, pieces, self.units_before or (), region)
        if _only_covered(picture, before, fresh, region):
            return

        def is_only_relit(ground: BaseGeometry) -> bool:
            corners = np.pad(shapely.get_coordinates(ground.convex_hull), ((0, 0), (0, 1)))
            rows, columns = np.nonzero(grid.paint([calibration.camera.pixel_from_table(corners)]))
            spots = calibration.camera.table_from_pixel((np.column_stack([columns, rows]) + 0.5) * grid.scale)
            inside = shapely.contains_xy(ground, *spots.T)
            return bool(shows[rows, columns][inside].sum() > SAME_STUDS * inside.sum())

        self.revision.carry_over(before, fresh, stirred, movables.figures_astray, is_only_relit)
        if self.revision.walls is not known:  # told once, even if the table never quite settles
            left, top, right, bottom = np.maximum(box, 0).tolist()
            self.before[top:bottom, left:right] = picture.image[top:bottom, left:right]


def _reaching_in(change: Map) -> Map:
    """The changes that run in from the picture's edge, as an arm does that lies quite still."""
    count, labels = cv2.connectedComponents(grow(change, MARGIN_MM))
    at_edge = np.zeros(count, np.uint8)
    at_edge[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = 1
    at_edge[0] = 0  # the background
    return at_edge.take(np.asarray(labels, np.intp))


def _look_at(tap: WallTap, thumbnail: Thumbnail, grid: ThumbnailGrid) -> Map:
    column, row = np.clip(grid.cells(np.array(tap.pixel)), 0, np.array(grid.shape[::-1]) - 1)
    look: Map = thumbnail.detail[row, column].copy()
    return look


def _only_covered(picture: Picture, known: Sequence[Wall], fresh: Sequence[Wall], region: Bounds) -> bool:
    """Whether a wall is missing with no baseplate in its place: a book or an arm lies on it."""
    standing = shapely.union_all([footprint(wall) for wall in fresh]).buffer(STUD_MM / 2)
    missing = (shapely.union_all([footprint(wall) for wall in known]) & shapely.box(*region)) - standing
    if missing.area < LEAST_CHANGE_MM2 or not picture.calibration.studded:
        return False
    low, high = np.reshape(missing.bounds, (2, 2))
    side_mm = round(max(high - low) + 2 * CONTEXT_MM)
    square = (low + high) / 2 + SQUARE * side_mm / 2
    patch = cv2.LUT(picture.patch(np.pad(square, ((0, 0), (0, 1))), side_mm), LOG)
    x_mm, y_mm = np.meshgrid(*(start + 0.5 + np.arange(side_mm) for start in square.min(axis=0)))
    spot = np.asarray(shapely.contains_xy(missing, x_mm, y_mm))
    studs = stud_strength(patch, ~spot, patch, spot)
    return studs is not None and studs <= NO_STUDS


def _ground_under(box: Box, calibration: Calibration) -> BaseGeometry:
    corners = [(x, y) for x in box[::2] for y in box[1::2]]
    spots = np.vstack([calibration.camera.table_from_pixel(corners, z_mm) for z_mm in (0.0, TALL_WALL_MM)])
    return shapely.MultiPoint(spots).convex_hull
