"""The set-up desk: it holds the draft, points the watcher at the right table, and starts the game."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress

from calibration.result import CalibrationError
from rules.games import MAIN_GAME
from rules.play import Refusal
from rules.roster import Entry
from server.convert import pieces_of, vision_walls_of
from server.referee.match import Match
from server.room import Room
from server.setup import library, tables
from server.setup.command_line import as_told, from_anywhere
from server.setup.draft import Answers, Draft, Notes, Rig
from server.setup.handover import after_game, notes_of, scenario_of
from server.setup.sight import Aim, Orders, Sight
from server.setup.suggestions import with_starter_suggestions
from server.store import StoreError
from server.watcher import Watcher
from vision.sources import SourceError
from vision.things import CameraState, Setup

PATIENCE_S = 55.0  # less than a page waits for an answer
COMMAND_LINE_PATIENCE_S = 600.0
STILL_LOOKING = "The camera is still looking at the table. Try again in a moment."

Change = Callable[[Draft], Draft]


class Desk:
    """Safe to call from any thread."""

    def __init__(self, room: Room) -> None:
        self.room, self.watcher = room, Watcher(room, self._take_in_sight)
        self._lock = threading.RLock()
        self.draft = with_starter_suggestions(library.stored_draft(room.store))
        self._aimed_for = Notes()
        self._game_rig: Rig | None = None  # once the camera has been changed in mid-game
        self._match: Match | None = None
        room.set_teams(self.draft.teams)
        room.listeners.append(self._follow_room)

    def open(
        self,
        source: str | None,
        setup: Setup | None = None,
        roster: tuple[Entry, ...] | None = None,
        game: str = MAIN_GAME,
        settings: Answers | None = None,
    ) -> None:
        """Takes what the command line knows. With a source, a height and a roster, it starts the game."""
        source = source and from_anywhere(source)
        before, is_resumed = self.draft, self.room.match is not None
        self._match = self.room.match
        if not is_resumed:
            self.change(lambda draft: as_told(draft, source, setup, roster, game, settings))
        elif source and self.rig:
            self.change_camera(lambda draft: tables.with_source(draft, source))
        self._follow_room()
        if source is None or self.watcher.orders.aim is None:  # a resumed game may have no camera
            return
        try:
            sight = self.watcher.wait(COMMAND_LINE_PATIENCE_S, lambda seen: seen.camera_name or seen.problem)
            if not sight.camera_name:
                raise SourceError(sight.problem)
            if setup and roster and not is_resumed:
                self._start_unaided()
        except (SourceError, CalibrationError, Refusal):
            self._keep(before)  # a mistyped command must not cost the table that was set up
            raise

    def _start_unaided(self) -> None:
        scan = self._found(COMMAND_LINE_PATIENCE_S).scan
        if scan and scan.mirrored:
            self.change(lambda draft: tables.flipped(draft, scan.calibration.camera.size_px[0]))
        self.start(COMMAND_LINE_PATIENCE_S)

    def close(self) -> None:
        self.watcher.close()
        with suppress(StoreError), self._lock:
            self._learn_from_match()

    @property
    def sight(self) -> Sight:
        """What the camera shows of the table that is wanted now."""
        sight, orders = self.watcher.sight, self.watcher.orders
        return sight if sight.orders.aim is orders.aim else Sight(orders, settled=False)

    @property
    def rig(self) -> Rig | None:
        """The camera in use."""
        return self._notes().rig

    def change(self, change: Change, *, afresh: bool = False) -> None:
        """`change` may raise, and then nothing has changed. With `afresh` the camera refocuses."""
        with self._lock:
            self._refuse_during_a_game()
            self._keep(with_starter_suggestions(change(self.draft)))
            self._point_watcher(afresh)

    def change_table(self, change: Change) -> None:
        """From here on the table's frame and walls are the host's, and a new scan will not replace them."""
        with self._lock:
            before = tables.as_seen(self.draft, self.sight)
            anchored = tables.anchored(before, self.sight)
            self._refuse_during_a_game()
            self._keep(change(anchored))
            self._aimed_for = Notes(rig=before.rig, likeness=anchored.likeness)
            self._point_watcher()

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
            self._point_watcher(afresh)

    def start(self, patience_s: float = PATIENCE_S) -> None:
        if self.draft.rig:
            self._found(patience_s)
        with self._lock:
            self._refuse_during_a_game()
            self._take_in_sight()
            sight = self.sight
            if self.draft.rig and sight.scan and sight.scan.mirrored:
                raise Refusal("mirrored", "The camera's picture is mirrored. Flip it in the camera step.")
            if self.draft.likeness is None:
                self.change_table(lambda draft: draft)
            draft = self.draft
            scenario = scenario_of(draft, sight)
            notes = Notes(rig=draft.rig, likeness=draft.likeness).model_dump(mode="json")
            if draft.rig is None:
                self.room.show_picture(None)  # it may still be the demo's
            self.room.start(draft.game, scenario, real_dice=draft.real_dice, notes=notes)

    def _found(self, patience_s: float) -> Sight:
        if not (self.draft.rig and self.draft.rig.is_ready):
            raise Refusal("no-camera", "Choose a camera and measure its height first.")
        sight = self.watcher.wait(patience_s)
        if sight.scan is None or not sight.settled or sight.state in (CameraState.LOST, CameraState.MOVED):
            raise CalibrationError(sight.problem or next(iter(sight.advice), STILL_LOOKING))
        return sight

    def _refuse_during_a_game(self) -> None:
        if self.room.match:
            raise Refusal("playing", "A game is being played. The host can leave it to change the set-up.")

    def _keep(self, draft: Draft) -> None:
        if draft != self.draft:
            library.store_draft(self.room.store, draft)
            self.draft = draft
            self.room.set_teams(draft.teams)
            self.room.touch_setup()

    def _take_in_sight(self) -> None:
        with self._lock:
            if self.room.match:
                return
            self._keep(tables.as_seen(self.draft, self.sight))
            self._point_watcher()
            self.room.touch_setup()

    def _follow_room(self) -> None:
        with self._lock:
            if self.room.match is not self._match:
                self._learn_from_match()
                self._match, self._game_rig = self.room.match, None
            self._point_watcher()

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
            return notes
        # The draft knows better than an old game how the camera hangs now.
        latest = draft.rig if draft.rig and draft.rig.is_ready else notes.rig
        return Notes(rig=self._game_rig or latest, likeness=notes.likeness)

    def _point_watcher(self, afresh: bool = False) -> None:
        match, notes, aim = self.room.match, self._notes(), self.watcher.orders.aim
        roster, table = (match.roster, match.state.table) if match else (self.draft.roster, self.draft.table)
        if afresh or notes != self._aimed_for:
            aim, self._aimed_for = _aim_at(notes, afresh), notes
        walls = vision_walls_of(table.walls) if table and notes.likeness else None
        self.watcher.order(Orders(aim, pieces_of(roster), walls, match.book.number if match else None))


def _aim_at(notes: Notes, refocus: bool) -> Aim | None:
    rig = notes.rig
    return Aim(rig.source, rig.flipped, rig.setup, notes.likeness, refocus) if rig and rig.source else None
