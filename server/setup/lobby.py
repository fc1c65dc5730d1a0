"""Where a game is set up: the lobby holds the draft, points the camera at its table, and starts it."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from calibration.result import CalibrationError, PlacedPhoto
from rules.play import Refusal
from server.camera.album import Album
from server.camera.loop import CameraLoop
from server.camera.report import CameraChoice, CameraPlan, CameraReport, Phase
from server.camera.session import CameraSession
from server.convert import pieces_of, pose_of, sighting_of, vision_walls_of
from server.referee.match import Match
from server.room import Room
from server.setup import library, portraits, scans
from server.setup.draft import Draft, Notes, Rig
from server.setup.handover import after_game, notes_of, scenario_of
from server.setup.scans import Change
from server.setup.snaps import Snaps
from server.setup.suggestions import with_starter_suggestions
from server.setup.uploads import Loan, UploadLimit
from server.store import StoreError
from server.wire import ComputerSeat
from vision.table_area import only_the_table
from vision.things import CameraState, Piece, Scan, Sighting, WallTap

PATIENCE_S = 55.0  # less than a page waits for an answer
STILL_LOOKING = "The camera is still looking at the table. Try again in a moment."


class Lobby:
    """Safe to call from any thread."""

    def __init__(self, room: Room) -> None:
        self.room, self.album = room, Album(room.store)
        self.camera = CameraLoop(room, self._take_in_report, self.by_hand)
        self.draft = with_starter_suggestions(library.stored_draft(room.store))
        self.snaps, self.loan, self.uploads = Snaps(self), Loan(room), UploadLimit()
        self.scans_running = 0
        self._lock = threading.RLock()
        self._chosen_for = Notes()
        self._found: Scan | None = None  # the scan that the draft's table came from
        self._new_pieces: set[Piece] = set()  # enrolled, and perhaps still scenery too
        self._game_rig: Rig | None = None  # once the camera has been changed in mid-game
        self._match: Match | None = None
        room.set_teams(self.draft.teams)
        room.listeners.append(self.follow_room)
        room.scenery_listeners.append(self._follow_answer)

    def close(self) -> None:
        self.camera.close()
        with suppress(StoreError), self._lock:
            self._learn_from_match()

    # What is known of the table

    @property
    def report(self) -> CameraReport:
        """What the camera shows of the table that is wanted now."""
        report, plan = self.camera.report, self.camera.plan
        return (
            report if report.plan.choice is plan.choice else CameraReport(plan, Phase.OPENING, settled=False)
        )

    @property
    def rig(self) -> Rig | None:
        """The camera in use."""
        return self._notes().rig

    @property
    def photos(self) -> tuple[PlacedPhoto, ...]:
        """The table's first picture, then the walk round's. All but the table's area is black."""
        plan, live = self.camera.plan, self.report.picture
        if plan.reference or live is None:
            return self.album.photos(plan.reference)
        return (replace(live, image=only_the_table(live.image, live.calibration, plan.walls)),)

    def by_hand(self) -> tuple[Sighting, ...]:
        """Where the units with no badge stand."""
        if (match := self.room.match) is None:
            return scans.by_hand(self.draft)
        units = (match.state.units.get(entry.name) for entry in match.roster if not entry.badge)
        return tuple(sighting_of(unit.name, unit.pose) for unit in units if unit and unit.pose)

    def settled_report(self, patience_s: float = PATIENCE_S) -> CameraReport:
        """Waits until the camera has caught up with the draft, and the draft with the camera."""
        while True:
            plan = self.camera.plan
            report = self.camera.wait(patience_s)
            self._take_in_report()
            if self.camera.plan == plan:
                return report

    def found_table(self, patience_s: float = PATIENCE_S) -> CameraReport:
        if not (self.rig and self.rig.is_ready):
            raise Refusal("no-camera", "Choose a camera and measure its height first, or take a photo.")
        report = self.settled_report(patience_s)
        if report.scan is None or not report.settled or report.state in (CameraState.LOST, CameraState.MOVED):
            raise CalibrationError(report.problem or next(iter(report.advice), STILL_LOOKING))
        return report

    # Changes

    def change(self, change: Change, *, afresh: bool = False) -> None:
        """`change` may raise, and then nothing has changed. With `afresh` the camera refocuses."""
        with self._before_a_game():
            self._keep(with_starter_suggestions(change(self.draft)))
            self._point_camera(afresh)

    def change_table(self, change: Change) -> None:
        """For a change that keeps the table's frame. From here on, a new scan is no new table."""
        with self._before_a_game():
            self._take_in_report()
            self._keep(change(scans.anchored(self.draft, self.report, self.album)))
            self._chosen_for = self._notes()
            self._point_camera()

    def change_camera(self, change: Change, *, afresh: bool = False) -> None:
        """As `change`, but allowed in mid-game too, where the game keeps its table."""
        with self._lock:
            if self.room.match is None:
                self.change(change, afresh=afresh)
                return
            if self.rig is None:
                raise Refusal("no-camera", "This game has no camera. Start a new game to use one.")
            rig = change(Draft(rig=self.rig)).rig
            if self.draft.rig and self.draft.likeness:  # any other draft would lose its table
                self._keep(self.draft.but(rig=rig))
            self._game_rig = rig
            self._point_camera(afresh)

    def restore(self, draft: Draft) -> None:
        """Takes back every change since `draft`."""
        with self._lock:
            self._keep(draft)

    def rescan(self, taps: Sequence[WallTap] | None = None) -> None:
        """Scans all the pictures again, which may take many seconds. `taps` are on the first of `photos`."""
        self.change_table(lambda draft: draft)
        before = self.draft.likeness
        with self.scanning():
            self.change_table(scans.rescan(self.draft, self.report, self.album, taps))
        if before and (now := self.draft.likeness):
            self.album.remove([name for name in before.views if name not in now.views])

    @contextmanager
    def scanning(self) -> Iterator[None]:
        """Meanwhile every page shows that the scenery is being built."""
        self._count_scans(1)
        try:
            yield
        finally:
            self._count_scans(-1)

    def _count_scans(self, change: int) -> None:
        with self._lock:
            self.scans_running += change
            self.room.touch_setup()

    def answer_proposal(self, *, accepted: bool) -> None:
        """In set-up. In a game the referee asks."""
        self.change_table(
            lambda draft: scans.with_proposal(draft, self.report, self.album, accepted=accepted)
        )
        self.camera.ask(CameraSession.close_proposal)

    def start(self, patience_s: float = PATIENCE_S) -> None:
        if self.draft.rig:
            self.found_table(patience_s)
            reference = self.draft.likeness
            # A walk round may have been left half done.
            if reference and reference.views_scanned < len(reference.views):
                self.rescan()
                self.found_table(patience_s)
        with self._before_a_game():
            report = self.report
            if self.draft.rig and report.scan and report.scan.mirrored:
                raise Refusal("mirrored", "The camera's picture is mirrored. Flip it in the camera step.")
            self.change_table(lambda draft: draft)
            draft = self.draft
            scenario = scenario_of(draft, report)
            notes = Notes(rig=draft.rig, likeness=draft.likeness, portraits=portraits.of(draft))
            if draft.rig is None:
                self.room.show_picture(None)  # it may still be the demo's
            computers = {team: ComputerSeat(level=level) for team, level in draft.computer.items()}
            kept = notes.model_dump(mode="json")
            self.room.start(draft.game, scenario, real_dice=draft.real_dice, notes=kept, computers=computers)
            self.loan.lend(None)

    @contextmanager
    def _before_a_game(self) -> Iterator[None]:
        with self._lock:
            if self.room.match:
                raise Refusal(
                    "playing", "A game is being played. The host can leave it to change the set-up."
                )
            yield

    def _keep(self, draft: Draft) -> None:
        if draft == self.draft:
            return
        library.store_draft(self.room.store, draft)
        if draft.units != self.draft.units:
            cleared = set(pieces_of(self.draft.roster)) - self._new_pieces
            self._new_pieces = set(pieces_of(draft.roster)) - cleared
        self.draft = draft
        self.room.set_teams(draft.teams)
        self.room.touch_setup()

    # Following the camera and the room

    def _take_in_report(self) -> None:
        with self._lock:
            if self.room.match:
                return
            draft, report = self.draft, self.report
            if draft.rig and draft.likeness is None and report.found:
                if report.found is not self._found or draft.table is None:
                    draft, self._found = scans.with_new_table(draft, report.found), report.found
                elif report.plan == self.camera.plan:  # nobody has marked it yet, so nobody is asked
                    draft = scans.with_proposal(draft, report, self.album, accepted=True)
            if draft.table and report.scan and report.settled:
                sighted = {unit.name: unit for unit in report.scan.units}
                for piece in self._new_pieces & set(report.plan.pieces):
                    if at := sighted.get(piece.name):
                        draft = scans.with_unit_cleared(draft, report.scan.calibration, at, piece)
                        self._new_pieces.remove(piece)
                poses = {unit.name: pose_of(unit) for unit in report.scan.units}
                draft = portraits.with_cut_outs(draft, [*report.plan.photos, *self._newest_snap()], poses)
            self._keep(draft)
            self._point_camera()
            self.room.touch_setup()

    def _newest_snap(self) -> list[PlacedPhoto]:
        return [self.snaps.last.photo] if self.snaps.last else []

    def follow_room(self) -> None:
        with self._lock:
            if self.room.match is not self._match:
                self._learn_from_match()
                self._match, self._game_rig = self.room.match, None
            self._point_camera()

    def _follow_answer(self, accepted: bool) -> None:
        if not accepted:
            with suppress(Refusal):  # there may be no camera any longer
                self.camera.ask(CameraSession.close_proposal)

    def _learn_from_match(self) -> None:
        if self._match:
            self._keep(after_game(self.draft, self._match))

    def _notes(self) -> Notes:
        """Which camera looks for which table."""
        match, draft = self.room.match, self.draft
        if match is None:
            return Notes(rig=draft.rig, likeness=draft.likeness)
        notes = notes_of(match) or Notes()
        if notes.rig is None:
            return Notes()
        # The draft knows better than an old game how the camera hangs now.
        latest = draft.rig if draft.rig and draft.rig.is_ready else notes.rig
        return Notes(rig=self._game_rig or latest, likeness=notes.likeness)

    def _point_camera(self, afresh: bool = False) -> None:
        match, notes, choice = self.room.match, self._notes(), self.camera.plan.choice
        roster, table = (match.roster, match.state.table) if match else (self.draft.roster, self.draft.table)
        if afresh or notes != self._chosen_for:
            choice, self._chosen_for = self._choice_for(notes, afresh), notes
        reference = notes.likeness if choice else None
        walls = vision_walls_of(table.walls if table and choice else ())
        photos, game = self.album.photos(reference, whole=True), match.number if match else None
        self.camera.follow(CameraPlan(choice, reference, pieces_of(roster), walls, photos, game))

    def _choice_for(self, notes: Notes, refocus: bool) -> CameraChoice | None:
        rig = notes.rig
        if rig and rig.by_photo and notes.likeness:
            return CameraChoice("", last_snap=self.album.last_snap(notes.likeness))
        return CameraChoice(rig.source, rig.flipped, rig.setup, refocus) if rig and rig.source else None
