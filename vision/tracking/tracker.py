"""Frames in; the camera's state, and the table whenever it has changed and come to rest, out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Image
from calibration.result import Calibration, CalibrationError
from vision.badges import BadgeReader
from vision.scan import scan as first_scan
from vision.things import CameraState, Piece, Scan, Setup, Sighting, Stranger, Wall
from vision.tracking.portrait import Shot
from vision.tracking.roll import Roll
from vision.tracking.thumbnail import quantile
from vision.tracking.view import View

DARK_BELOW = 30  # of 255, for all but the brightest specks of the picture
LOOK_EVERY_S = 0.09  # frames between are let pass: pieces take longer than this to come to rest
IDLE_STUDY_EVERY_S = 0.7
FIRST_RETRY_S, LAST_RETRY_S = 0.5, 4.0


@dataclass(frozen=True)
class Report:
    t_s: float
    units: tuple[Sighting, ...]  # the whole table; one that has not moved keeps exactly its numbers
    strangers: tuple[Stranger, ...] = ()
    changed_walls: tuple[Wall, ...] | None = None  # all the walls, as an offer: answer it with `set_walls`


class Tracker:
    """Not thread-safe. Give it `scan` and the `image` that came from, or it makes its own first scan."""

    def __init__(
        self, pieces: Sequence[Piece], setup: Setup, scan: Scan | None = None, image: Image | None = None
    ) -> None:
        self.state = CameraState.STILL
        self.problem: CalibrationError | None = None  # why there is no table yet, or none any longer
        self.image = image  # the latest frame that was checked to fit `calibration`; most are let pass
        self._setup, self._reader = setup, BadgeReader(pieces)
        self._first, self._first_image = scan, image
        self._view: View | None = None
        self._roll: Roll | None = None
        self._told: Report | None = None
        self._looked_s = self._studied_s = -np.inf
        self._retry_at_s, self._retry_after_s = -np.inf, FIRST_RETRY_S

    @property
    def scan(self) -> Scan | None:
        """The table as it is now."""
        if not (self._first and self._view and self._roll):
            return self._first
        return replace(
            self._first,
            calibration=self._view.calibration,
            units=self._roll.units,
            strangers=self._roll.strangers,
            mirrored=self._roll.mirrored or self._view.flipped,
        )

    @property
    def calibration(self) -> Calibration | None:
        """A new one after a bump, in the same table frame."""
        return scan.calibration if (scan := self.scan) else None

    @property
    def mirrored(self) -> bool:
        return scan.mirrored if (scan := self.scan) else False

    def lose(self) -> None:
        """Call while the source is lost. New frames end this state."""
        self.state = CameraState.LOST

    def set_pieces(self, pieces: Sequence[Piece]) -> None:
        if self._roll and tuple(pieces) != self._reader.pieces:
            self._roll.set_pieces(pieces)
        self._reader.pieces = tuple(pieces)

    def set_walls(self, walls: Sequence[Wall]) -> None:
        if self._view:
            self._view.building.walls = tuple(walls)
        if self._first and tuple(walls) != self._first.walls:
            self._first = replace(self._first, walls=tuple(walls))
            if self._roll:
                self._roll.set_walls(self._first.walls)

    def feed(self, image: Image, t_s: float) -> Report | None:
        """A report for the first frame that will do, and whenever the table has changed and come to rest.

        `t_s` must rise, and `image` must not be written to afterwards.
        """
        if not (self._view and self._roll):
            return self._begin(image, t_s)
        if t_s - self._looked_s < LOOK_EVERY_S:
            return None
        self._looked_s = t_s
        if _is_dark(image):
            self.state = CameraState.DARK
            return None
        self._view.watch(image, t_s)
        idle = self.state is CameraState.STILL and self._view.activity.is_idle and not self._roll.is_waiting
        if idle and t_s - self._studied_s < IDLE_STUDY_EVERY_S:
            return None
        self._studied_s = t_s
        return self._study(self._view, self._roll, image, t_s)

    def _begin(self, image: Image, t_s: float) -> Report | None:
        self.state = CameraState.DARK if _is_dark(image) else CameraState.STILL
        if self._first is None and t_s >= self._retry_at_s:
            try:
                self._first = first_scan(image, self._reader.pieces, self._setup, self._reader)
            except CalibrationError as problem:
                self._fail(problem, t_s)
        if self._first is None:
            return None
        self._clear_problem()
        scan = self._first
        shot = Shot(image if self._first_image is None else self._first_image, scan.calibration)
        self.image = shot.image
        self._view = View(shot.image, scan.calibration, scan.walls, self._setup.wall_taps, t_s)
        self._roll = Roll(self._reader, scan, shot, self._view.activity, t_s)
        self._told = Report(t_s, self._roll.units, self._roll.strangers)
        return self._told

    def _study(self, view: View, roll: Roll, image: Image, t_s: float) -> Report | None:
        if not view.still_fits(image, t_s):
            self.state = CameraState.MOVED
            if view.is_quiet and t_s >= self._retry_at_s:
                self._find_again(view, roll, image, t_s)
            return None
        self._clear_problem()
        self.image, shot = image, Shot(image, view.calibration)
        view.activity.find_hands(roll.outlines_px)
        self.state = CameraState.HAND if view.activity.hand_on_board else CameraState.STILL
        roll.call(shot, view.activity, t_s)
        walls = view.building.offer(shot, view.activity, self._reader.pieces, roll.units, t_s)
        told, report = self._told, Report(t_s, roll.units, roll.strangers, walls)
        if told and walls is None and (told.units, told.strangers) == (report.units, report.strangers):
            return None
        self._told = report
        return report

    def _find_again(self, view: View, roll: Roll, image: Image, t_s: float) -> None:
        try:
            self._view = view.found_again(image, t_s)
        except CalibrationError as problem:
            self._fail(problem, t_s)
        else:
            self.image = image
            roll.follow_camera(Shot(image, self._view.calibration), self._view.activity, t_s)

    def _fail(self, problem: CalibrationError, t_s: float) -> None:
        self.problem = problem.with_traceback(None)  # or it would keep every picture of the attempt alive
        self._retry_at_s = t_s + self._retry_after_s
        self._retry_after_s = min(LAST_RETRY_S, 2 * self._retry_after_s)

    def _clear_problem(self) -> None:
        self.problem, self._retry_at_s, self._retry_after_s = None, -np.inf, FIRST_RETRY_S


def _is_dark(image: Image) -> bool:
    step = image.shape[1] // 40 + 1
    return quantile(image[::step, ::step], 0.97) < DARK_BELOW
