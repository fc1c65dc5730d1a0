"""The camera's whole life, stepped with pictures. It opens no device, and has no thread and no clock."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from calibration.camera import Image
from calibration.result import CalibrationError, PlacedPhoto
from rules.words import sentence
from server.camera.live_table import LiveTable
from server.camera.photo_table import PhotoTable
from server.camera.report import CameraPlan, CameraReport, Phase, hanging
from vision.badges.reading import COLOURLESS
from vision.dice import Die
from vision.snaps import Snap
from vision.things import CameraState, Scan, Setup, Sighting
from vision.tracking.tracker import WARMING_UP_S

RETRY_S = 2.0  # between searches for the table
TRIES = 3  # a hand may be in the way
MIRRORED = "The picture is mirrored. Flip it on the laptop, or turn off mirroring in the camera's settings."


class CameraSession:
    """Not thread-safe."""

    def __init__(self) -> None:
        self.plan = CameraPlan()
        self.by_hand: tuple[Sighting, ...] = ()
        self._start_over()

    def _start_over(self) -> None:
        self._name, self._problem, self._is_lost = "", "", False
        self._advice: tuple[str, ...] = ()
        self._live: LiveTable | None = None
        self._photos: PhotoTable | None = None
        self._snapped: dict[str, Sighting] = {}  # units that a snap found, and the camera cannot see
        self._failures, self._retry_at_s = 0, 0.0
        self._failed_on: Image | None = None
        self._has_warmed_up = False

    @property
    def phase(self) -> Phase:
        choice = self.plan.choice
        if choice is None:
            return Phase.OFF
        if not choice.source:
            return Phase.BY_PHOTO
        if self._is_lost:
            return Phase.LOST
        if not self._name:
            return Phase.OPENING
        if choice.setup is None:
            return Phase.PREVIEW
        return Phase.TRACKING if self._live else Phase.SEARCHING

    @property
    def is_watching(self) -> bool:
        """A hanging camera sees the table at this moment."""
        state = self._live.tracker.state if self._live and self.phase is Phase.TRACKING else None
        return state in (CameraState.STILL, CameraState.HAND)

    # What it is told

    def follow(self, plan: CameraPlan) -> None:
        before, self.plan = self.plan, plan
        if plan.choice is not before.choice:
            self._start_over()
        if plan != before:
            for table in (self._live, self._photos):
                if table:
                    table.follow(plan)
        if self.phase is Phase.BY_PHOTO and plan.photos and self._photos is None:
            self._photos = PhotoTable(plan)

    def set_by_hand(self, figures: Sequence[Sighting]) -> None:
        """Where the units with no badge stand. They are never scenery."""
        if self._live and tuple(figures) != self.by_hand:
            self._live.tracker.set_by_hand(figures)
        self.by_hand = tuple(figures)

    def connect(self, name: str, advice: Sequence[str] = ()) -> None:
        """The camera is open, and sending."""
        if self._is_lost:
            self._is_lost, self._problem = False, ""
        self._name, self._advice = name, tuple(advice)

    def lose(self, problem: str = "") -> None:
        self._is_lost, self._problem = True, problem

    def close_proposal(self) -> None:
        """Whatever of it the plan's walls lack is declined, and is not proposed again."""
        if self._live:
            self._live.decline()

    # Pictures

    def step(self, image: Image, t_s: float) -> tuple[Die, ...]:
        """Takes a frame of the hanging camera, and gives the dice that have just been thrown."""
        setup = self.plan.choice and self.plan.choice.setup
        if setup and self.phase is Phase.SEARCHING:
            self._search(setup, image, t_s)
        if not (setup and self._live and self.phase is Phase.TRACKING):
            return ()
        thrown, tracker = self._live.step(image, t_s), self._live.tracker
        for unit in tracker.scan.units if self._snapped and tracker.scan else ():
            if unit.seen:
                self._snapped.pop(unit.name, None)
        if tracker.state is CameraState.MOVED and not (self.plan.reference or setup.corners_px):
            self._live = None  # it may now take in more of the table
        return thrown

    def _search(self, setup: Setup, image: Image, t_s: float) -> None:
        if image is self._failed_on:  # a photo, which will never be any better
            self._failures = TRIES
        elif t_s >= self._retry_at_s:
            try:
                self._live = LiveTable(self.plan, setup, hanging(self._name, setup), image, self.by_hand)
            except CalibrationError as error:
                self._problem, self._failed_on = str(error), image
                self._failures, self._retry_at_s = self._failures + 1, t_s + RETRY_S
            else:
                self._problem, self._failures, self._failed_on = "", 0, None
                self._live.tracker.set_by_hand(self.by_hand)
                if self._live.colour_fault == COLOURLESS and not self._has_warmed_up:
                    self._live, self._retry_at_s = None, t_s + WARMING_UP_S
                self._has_warmed_up = True

    def snap(self, photo: PlacedPhoto, units: Sequence[Sighting] | None = None) -> Snap:
        """Takes a handheld photo. `units` is where a game holds the pieces, if one is being played."""
        self._photos = self._photos or PhotoTable(self.plan)
        snap = self._photos.snap(photo, units, self.by_hand)
        if not self.is_watching or not (scan := self._live and self._live.tracker.scan):
            return snap
        # The camera has the last word on what it sees, since it sees it now.
        in_sight = {unit.name for unit in scan.units if unit.seen}
        found = {unit.name: unit for unit in snap.units if unit.seen and unit.name not in in_sight}
        self._snapped |= found
        return replace(snap, moved=tuple(name for name in snap.moved if name in found), thrown=())

    # What it reports

    @property
    def report(self) -> CameraReport:
        phase, live = self.phase, self._live
        report = CameraReport(self.plan, phase, True, self._name, None, self._problem, self._advice)
        if phase is Phase.BY_PHOTO and self._photos:
            photos = self._photos
            report = replace(report, advice=_said(photos.colour_fault))
            return replace(report, state=CameraState.STILL, scan=photos.scan, image=photos.newest.image)
        if live:
            scan = self._with_snapped(live.tracker.scan or live.found)
            report = replace(report, scan=scan, image=live.image, found=live.found, proposal=live.proposal)
        match phase:
            case Phase.OPENING:
                return replace(report, settled=False)
            case Phase.LOST:
                return replace(report, state=CameraState.LOST)
            case Phase.PREVIEW:
                return replace(report, state=CameraState.STILL)
            case Phase.SEARCHING:
                state = CameraState.MOVED if self._failures else CameraState.STILL
                return replace(report, state=state, settled=self._failures >= TRIES)
            case Phase.TRACKING if live:
                return replace(
                    report,
                    settled=live.settled,
                    state=live.tracker.state,
                    problem=str(live.tracker.problem or ""),
                    advice=self._advice
                    + ((MIRRORED,) if live.tracker.mirrored else _said(live.colour_fault)),
                )
        return report

    def _with_snapped(self, scan: Scan) -> Scan:
        if not self._snapped:
            return scan
        units = {unit.name: unit for unit in scan.units} | self._snapped
        return replace(scan, units=tuple(units[p.name] for p in self.plan.pieces if p.name in units))


def _said(colour_fault: str | None) -> tuple[str, ...]:
    return (sentence(colour_fault),) if colour_fault else ()
