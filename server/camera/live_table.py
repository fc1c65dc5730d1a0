"""A table that a hanging camera has found, and follows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from calibration.camera import Image
from calibration.result import PlacedPhoto
from server.camera.report import CameraPlan
from vision.badges import BadgeReader
from vision.badges.reading import COLOURLESS, SWAPPED, TINTED
from vision.dice import Die
from vision.saved_table import find_saved, moved_taps, rebuilt_since
from vision.scan import calibrate, survey
from vision.things import Setup, Sighting, Wall
from vision.tracking import Tracker
from vision.tracking.tracker import IDLE_LOOK_EVERY_S
from vision.walls import changed

RECHECK_COLOURS_S = 4.0  # while they are at fault, so that the advice goes once it has been followed
STEPS_TO_SETTLE = 3  # so that the tracker has looked twice: once to find a unit, and once to be sure


class LiveTable:
    def __init__(
        self, plan: CameraPlan, setup: Setup, hanging: str, image: Image, by_hand: Sequence[Sighting]
    ) -> None:
        """Raises CalibrationError where `image` shows no table, or not the plan's."""
        self.proposal: tuple[Wall, ...] | None = None
        self.image, self._plan, self._steps = image, plan, 0
        self._counted_s = -math.inf
        if reference := plan.reference:
            saved = reference.opened()
            calibration = find_saved(
                saved, image, None if reference.hanging == hanging else setup.camera_height_mm
            )
            setup = replace(setup, wall_taps=moved_taps(setup.wall_taps, saved.calibration, calibration))
        else:
            calibration = calibrate(image, setup)
        self.found = start = survey(image, calibration, plan.pieces, setup.wall_taps, by_hand=by_hand)
        self.colour_fault = next((f for f in (COLOURLESS, SWAPPED, TINTED) if f in start.advice), None)
        self._colours_read_s = -math.inf
        if reference:
            now = PlacedPhoto(image, calibration)
            self._propose(
                rebuilt_since(saved, reference.seen_walls, now, start.walls, plan.walls), plan.walls
            )
            # Figures stand on the accepted scenery, whatever this one picture makes of it.
            reading = BadgeReader(plan.pieces).read(image, calibration, plan.walls)
            start = replace(self.found, walls=plan.walls, units=reading.units)
        self.tracker = Tracker(plan.pieces, setup, start, image)

    @property
    def settled(self) -> bool:
        return self._steps >= STEPS_TO_SETTLE

    def follow(self, plan: CameraPlan) -> None:
        self.tracker.set_pieces(plan.pieces)
        if plan.walls != self._plan.walls:
            self.tracker.set_walls(plan.walls)
            self.proposal = None
        self._plan, self._steps = plan, 0

    def step(self, image: Image, t_s: float) -> tuple[Die, ...]:
        report, scan = self.tracker.feed(image, t_s), self.tracker.scan
        if t_s - self._counted_s >= IDLE_LOOK_EVERY_S:  # the tracker may let every quicker frame pass
            self._steps, self._counted_s = self._steps + 1, t_s
        if self.tracker.image is not None:  # an unchecked frame may show the room where the table was
            self.image = self.tracker.image
        if self.colour_fault and scan and t_s - self._colours_read_s >= RECHECK_COLOURS_S:
            reading = BadgeReader(self._plan.pieces).read(self.image, scan.calibration, scan.walls)
            self.colour_fault, self._colours_read_s = reading.colour_fault, t_s
        if report and scan and report.changed_walls is not None:
            self._propose(report.changed_walls, scan.walls)
        return report.thrown if report else ()

    def decline(self) -> None:
        self.tracker.decline_walls()
        self.proposal = None

    def _propose(self, walls: tuple[Wall, ...], accepted: Sequence[Wall]) -> None:
        self.proposal = walls if changed(accepted, walls) else None
