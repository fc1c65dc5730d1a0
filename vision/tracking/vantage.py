"""Everything that holds only while the camera and the board stay where they are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.camera import BRICK_MM, Camera, Image
from calibration.fit import resized
from calibration.relocate import relocate, with_camera
from calibration.result import Calibration, CalibrationError
from vision.things import Piece, Wall, WallTap
from vision.tracking.activity import REST_S, Activity
from vision.tracking.landmarks import BumpDetector
from vision.tracking.outline import outline_px
from vision.tracking.rebuilding import Rebuilding
from vision.tracking.thrown import DiceWatch
from vision.tracking.thumbnail import Thumbnail, ThumbnailGrid

QUIET_SHARE = 0.03  # of the board may be stirring when the table is looked for again
RENEW_S = 10.0  # at the least, between choices of new landmarks
KNOT_PX = 16  # the camera model is worked out this far apart, and interpolated between


class Vantage:
    def __init__(
        self,
        image: Image,
        calibration: Calibration,
        walls: Sequence[Wall],
        taps: Sequence[WallTap],
        t_s: float,
        earlier: Image | None = None,  # the table before a bump, redrawn for this calibration
    ) -> None:
        self.calibration = calibration
        self.flipped = False  # the picture has turned into its mirror image
        self._taps = taps
        self._grid = grid = ThumbnailGrid(calibration)
        thumbnail = Thumbnail(image, grid)
        self.activity = Activity(grid, thumbnail, t_s, None if earlier is None else Thumbnail(earlier, grid))
        self.rebuilding = Rebuilding(image if earlier is None else earlier, grid, walls, taps)
        self.dice = DiceWatch(thumbnail)
        self._choose_landmarks(image, t_s)

    @property
    def is_quiet(self) -> bool:
        return bool(self.activity.stirring(REST_S)[self._grid.board > 0].mean() < QUIET_SHARE)

    def watch(self, image: Image, t_s: float) -> None:
        self.activity.watch(Thumbnail(image, self._grid), t_s)

    def still_fits(self, image: Image, t_s: float) -> bool:
        """Whether the calibration holds for the frame just watched."""
        same_size = image.shape[1::-1] == tuple(self._grid.size_px)
        if not (same_size and self._landmarks.in_place(self.activity.thumbnail)):
            return False
        self.flipped = False
        due = self._landmarks.worn and t_s - self._chosen_s > RENEW_S
        if due and self.is_quiet and not self.activity.hand_on_board:
            self._choose_landmarks(image, t_s)
        return True

    def found_again(self, image: Image, pieces: Sequence[Piece], t_s: float) -> Vantage:
        """The view from where the camera is now, in the same table frame."""
        mirror = Thumbnail(cv2.flip(image, 1), self._grid)
        self.flipped = self._landmarks.in_place(mirror)
        if self.flipped:
            raise CalibrationError(
                "The picture has become a mirror image: switch off the camera's mirroring."
            )
        size_px = (image.shape[1], image.shape[0])  # a camera may come back with another
        guess = with_camera(self.calibration, resized(self.calibration.camera, size_px))
        calibration = relocate(guess, cv2.resize(self._key_image, size_px), image)
        if calibration is None:
            raise CalibrationError("The table is lost: point the camera back at it, or set it up again.")
        old, new = self.calibration.camera, calibration.camera
        taps = [_moved_tap(tap, old, new) for tap in self._taps]
        earlier = _redrawn(self.rebuilding.before, old, new, image)
        found = Vantage(image, calibration, self.rebuilding.revision.walls, taps, t_s, earlier)
        # Whoever has moved since `earlier` was a piece there, and no wall.
        units = found.rebuilding.units_before = self.rebuilding.units_before
        named = {piece.name: piece for piece in pieces}
        found.activity.note_pieces(
            outline_px(named[unit.name], unit, new) for unit in units or () if unit.name in named
        )
        return found

    def _choose_landmarks(self, image: Image, t_s: float) -> None:
        self._landmarks = BumpDetector(self._grid, self.activity.thumbnail)
        self._key_image, self._chosen_s = image.copy(), t_s


def _moved_tap(tap: WallTap, old: Camera, new: Camera) -> WallTap:
    top_mm = tap.bricks * BRICK_MM
    pixel = new.pixel_from_table([*old.table_from_pixel(tap.pixel, top_mm), top_mm])
    x, y = np.clip(pixel, 0, np.array(new.size_px) - 1).tolist()
    return replace(tap, pixel=(x, y))


def _redrawn(image: Image, old: Camera, new: Camera, filling: Image) -> Image:
    """The ground in `image` as the new camera would see it, with `filling` where the old one saw nothing."""
    width, height = new.size_px
    columns, rows = ((np.arange(side // KNOT_PX + 1) + 0.5) * KNOT_PX - 0.5 for side in new.size_px)
    ground = new.table_from_pixel(np.dstack(np.meshgrid(columns, rows)))
    knots = old.pixel_from_table(np.pad(ground, ((0, 0), (0, 0), (0, 1)))).astype(np.float32)
    where = cv2.resize(knots, None, fx=KNOT_PX, fy=KNOT_PX)[:height, :width]
    # OpenCV samples four channels much faster than three.
    source, redrawn = (cv2.cvtColor(each, cv2.COLOR_BGR2BGRA) for each in (image, filling))
    cv2.remap(source, where, None, cv2.INTER_LINEAR, redrawn, cv2.BORDER_TRANSPARENT)
    return cv2.cvtColor(redrawn, cv2.COLOR_BGRA2BGR)
