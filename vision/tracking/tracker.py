"""Frames in; the camera's state, and the table whenever it has changed and come to rest, out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Image
from calibration.result import Calibration, CalibrationError
from vision.badges import BadgeReader, is_of_one_hue, unnamed_figures
from vision.dice import Die, Throws, find_dice
from vision.scan import scan as first_scan
from vision.things import CameraState, Piece, Scan, Setup, Sighting, UnknownBadge, Wall
from vision.tracking.appearance import Picture
from vision.tracking.rebuilding import Movables
from vision.tracking.units import UnitTracks
from vision.tracking.vantage import Vantage

DARK_BELOW = 30  # of 255
LOOK_EVERY_S = 0.09  # frames between are let pass: pieces take longer than this to come to rest
IDLE_LOOK_EVERY_S = 0.19  # while nothing stirs: a hand or a die takes longer to come in and settle
IDLE_STUDY_EVERY_S = 0.7  # for a bump too small to show as motion, and for the light
WARMING_UP_S = 3.0  # for which a camera's first frames may be green or grey
FIRST_RETRY_S, LAST_RETRY_S = 0.5, 4.0  # the wait doubles, since each try to find the table is slow
DARK_SHARE = 0.97  # of the picture; the rest may be a screen or a glint
DARK_SAMPLES = 40  # across the picture, which bounds the time


@dataclass(frozen=True)
class Report:
    t_s: float
    units: tuple[Sighting, ...]  # the whole table; one that has not moved keeps exactly its numbers
    strangers: tuple[UnknownBadge, ...] = ()
    changed_walls: tuple[Wall, ...] | None = None  # all the walls, as an offer: see `decline_walls`
    thrown: tuple[Die, ...] = ()  # dice that have just come to rest, each told once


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
        self._vantage: Vantage | None = None
        self._tracks: UnitTracks | None = None
        self._by_hand: tuple[Sighting, ...] = ()
        self._throws = Throws()
        self._told: Report | None = None
        self._next_look_s = self._studied_s = -np.inf
        self._first_s = np.inf
        self._retry_at_s, self._retry_after_s = -np.inf, FIRST_RETRY_S

    @property
    def scan(self) -> Scan | None:
        """The table as it is now."""
        if not (self._first and self._vantage and self._tracks):
            return self._first
        return replace(
            self._first,
            calibration=self._vantage.calibration,
            units=self._tracks.units,
            strangers=self._tracks.strangers,
            mirrored=self._tracks.mirrored or self._vantage.flipped,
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
        if self._tracks and tuple(pieces) != self._reader.pieces:
            self._tracks.set_pieces(pieces)
        self._reader.pieces = tuple(pieces)

    def set_by_hand(self, figures: Sequence[Sighting]) -> None:
        """Where the figures with no badge stand. They are never offered as scenery, there or elsewhere."""
        self._by_hand = tuple(figures)

    def decline_walls(self) -> None:
        """Says no to the walls on offer, for good. To say yes, give them to `set_walls`."""
        if self._first:
            self.set_walls(self._first.walls)

    def set_walls(self, walls: Sequence[Wall]) -> None:
        if self._vantage:
            self._vantage.rebuilding.revision.walls = tuple(walls)
        if self._first and tuple(walls) != self._first.walls:
            self._first = replace(self._first, walls=tuple(walls))
            if self._tracks:
                self._tracks.set_walls(self._first.walls)

    def feed(self, image: Image, t_s: float) -> Report | None:
        """A report for the first frame that will do, and whenever the table has changed and come to rest.

        `t_s` must rise, and `image` must not be written to afterwards.
        """
        if not (self._vantage and self._tracks):
            return self._begin(image, t_s)
        if t_s < self._next_look_s:
            return None
        self._next_look_s = t_s + LOOK_EVERY_S
        if _is_dark(image):
            self.state = CameraState.DARK
            return None
        self._vantage.watch(image, t_s)
        if self.state is CameraState.STILL and self._vantage.activity.is_idle and not self._tracks.is_waiting:
            self._next_look_s = t_s + IDLE_LOOK_EVERY_S
            if t_s - self._studied_s < IDLE_STUDY_EVERY_S:
                return None
        self._studied_s = t_s
        return self._study(self._vantage, self._tracks, image, t_s)

    def _begin(self, image: Image, t_s: float) -> Report | None:
        self.state = CameraState.DARK if _is_dark(image) else CameraState.STILL
        if self._first is None and t_s >= self._retry_at_s:
            try:
                self._first = self._scanned(image, t_s)
            except CalibrationError as problem:
                self._fail(problem, t_s)
        if self._first is None:
            return None
        self._clear_problem()
        scan = self._first
        picture = Picture(image if self._first_image is None else self._first_image, scan.calibration)
        self.image = picture.image
        self._vantage = Vantage(picture.image, scan.calibration, scan.walls, self._setup.wall_taps, t_s)
        self._tracks = UnitTracks(self._reader, scan, picture, self._vantage.activity, t_s)
        self._throws = Throws(find_dice(picture.image, scan.calibration))
        self._told = Report(t_s, self._tracks.units, self._tracks.strangers)
        return self._told

    def _scanned(self, image: Image, t_s: float) -> Scan:
        self._first_s = min(self._first_s, t_s)
        if t_s - self._first_s < WARMING_UP_S and is_of_one_hue(image):
            raise CalibrationError("The picture has no true colours yet: give the camera a few seconds.")
        return first_scan(image, self._reader.pieces, self._setup, self._reader)

    def _study(self, vantage: Vantage, tracks: UnitTracks, image: Image, t_s: float) -> Report | None:
        if not vantage.still_fits(image, t_s):
            self.state = CameraState.MOVED
            if vantage.is_quiet and t_s >= self._retry_at_s:
                self._find_again(vantage, tracks, image, t_s)
            return None
        self._clear_problem()
        self.image, picture = image, Picture(image, vantage.calibration)
        vantage.activity.note_pieces(tracks.outlines_px)
        vantage.activity.find_hands()
        self.state = CameraState.HAND if vantage.activity.hand_on_board else CameraState.STILL
        tracks.update(picture, vantage.activity, t_s)
        thrown = vantage.dice.thrown(picture, vantage.activity, self._throws, t_s)
        walls = None
        if vantage.rebuilding.is_due(t_s):
            units = (*tracks.units, *self._by_hand, *unnamed_figures(tracks.strangers, vantage.calibration))
            movables = Movables(self._reader.pieces, units, self._throws.known)
            walls = vantage.rebuilding.offer(picture, vantage.activity, movables, t_s)
        same = self._told and (self._told.units, self._told.strangers) == (tracks.units, tracks.strangers)
        if same and walls is None and not thrown:
            return None
        self._told = Report(t_s, tracks.units, tracks.strangers, walls, thrown)
        return self._told

    def _find_again(self, vantage: Vantage, tracks: UnitTracks, image: Image, t_s: float) -> None:
        try:
            self._vantage = vantage.found_again(image, self._reader.pieces, t_s)
        except CalibrationError as problem:
            self._fail(problem, t_s)
        else:
            self.image = image
            tracks.follow_camera(Picture(image, self._vantage.calibration), self._vantage.activity, t_s)

    def _fail(self, problem: CalibrationError, t_s: float) -> None:
        self.problem = problem.with_traceback(None)  # or it would keep every picture of the attempt alive
        self._retry_at_s = t_s + self._retry_after_s
        self._retry_after_s = min(LAST_RETRY_S, 2 * self._retry_after_s)

    def _clear_problem(self) -> None:
        self.problem, self._retry_at_s, self._retry_after_s = None, -np.inf, FIRST_RETRY_S


def _is_dark(image: Image) -> bool:
    step = image.shape[1] // DARK_SAMPLES + 1
    sample = image[::step, ::step].copy()
    return bool(np.count_nonzero(sample < DARK_BELOW) > int(DARK_SHARE * (sample.size - 1)))
