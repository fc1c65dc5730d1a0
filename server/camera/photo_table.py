"""A table that is known from handheld photos."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from calibration.result import PlacedPhoto
from server.camera.report import CameraPlan
from vision.badges import BadgeReader
from vision.snaps import Snap, SnapReader
from vision.things import Scan, Sighting

SNAPS_KEPT = 3  # in set-up, a figure that is enrolled may show only in an earlier one


class PhotoTable:
    """`scan` is of the newest photo, with the units that only older ones show."""

    def __init__(self, plan: CameraPlan) -> None:
        last_snap = plan.choice.last_snap if plan.choice else None
        self._plan, self._snaps = plan, [last_snap] if last_snap else []
        self._badges = BadgeReader()
        self.colour_fault: str | None = None  # until the next snap, which has its own advice
        self.scan = self._read_all()
        self._reader = SnapReader(plan.pieces, self.scan, self.newest.image)

    @property
    def newest(self) -> PlacedPhoto:
        return self._snaps[0] if self._snaps else self._plan.photos[0]

    def follow(self, plan: CameraPlan) -> None:
        before, self._plan = self._plan, plan
        # A game that was resumed has read only its newest photo.
        lacks_units = plan.game != before.game and len(self.scan.units) < len(plan.pieces)
        if plan.game is None and (lacks_units or replace(plan, game=before.game) != before):
            self.scan = self._read_all()
        if plan.game != before.game:  # moves and dice count from here
            self._reader = SnapReader(plan.pieces, self.scan, self.newest.image)
        self._reader.set_pieces(plan.pieces)
        self._reader.set_walls(plan.walls)
        self.scan = replace(self.scan, walls=plan.walls)

    def snap(self, photo: PlacedPhoto, units: Sequence[Sighting] | None, by_hand: Sequence[Sighting]) -> Snap:
        snap = self._reader.read(photo, self.scan.units if units is None else units, by_hand)
        self._snaps, self.colour_fault = [photo, *self._snaps][:SNAPS_KEPT], None
        self.scan = Scan(photo.calibration, self._plan.walls, snap.units, snap.strangers)
        return snap

    def _read_all(self) -> Scan:
        plan = self._plan
        self._badges.pieces = plan.pieces
        # A game knows where its units are, and needs no search through every photo.
        photos = [*self._snaps, *plan.photos] if plan.game is None else [self.newest]
        reading = self._badges.read_together(photos, plan.walls)
        self.colour_fault = reading.colour_fault
        return Scan(self.newest.calibration, plan.walls, reading.units, reading.strangers, reading.mirrored)
