"""The set-up desk: it holds the draft, points the watcher at the right table, and starts the game."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from calibration.result import CalibrationError
from rules.games import GAMES
from rules.play import Refusal
from rules.roster import Entry
from rules.ruleset import Scenario
from server.convert import pieces_of, vision_walls_of
from server.referee.match import Match
from server.room import Room
from server.setup import armies, tables
from server.setup.draft import Answers, Draft, Notes, Rig
from server.setup.sight import Aim, Orders, Sight
from server.setup.spotting import starting_poses
from server.store import StoreError
from server.watcher import Watcher
from vision.sources import SourceError
from vision.things import CameraState, Setup

MAIN_GAME = next(iter(GAMES))
PATIENCE_S = 55.0  # less than a page waits for an answer
COMMAND_LINE_PATIENCE_S = 600.0
STILL_LOOKING = "The camera is still looking at the table. Try again in a moment."


class Desk:
    """Safe to call from any thread."""

    def __init__(self, room: Room) -> None:
        self.room, self.watcher = room, Watcher(room, self._take_in_sight)
        self._lock = threading.RLock()
        self.draft = armies.with_starter_suggestions(self._stored_draft())
        self._aimed_for = Notes()
        self._chosen_source: str | None = None  # today, and so preferred to a saved game's
        self._match: Match | None = None
        room.set_teams(self.draft.teams)
        room.listeners.append(self._follow_room)

    def _stored_draft(self) -> Draft:
        try:
            return Draft.model_validate(self.room.store.get("setup", "draft") or {})
        except ValidationError as error:
            raise self.room.store.damaged("holds a set-up that cannot be read") from error

    def open(
        self,
        source: str | None,
        setup: Setup | None = None,
        roster: tuple[Entry, ...] | None = None,
        game: str = MAIN_GAME,
        settings: Answers | None = None,
    ) -> None:
        """Takes what the command line knows. With a source, a height and a roster, it starts the game."""
        if source is not None:
            source = self._chosen_source = _from_anywhere(source)
        before, is_resumed = self.draft, self.room.match is not None
        if not is_resumed:
            self.change(lambda draft: _as_told(draft, source, setup, roster, game, settings))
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

    def change(self, change: Callable[[Draft], Draft]) -> None:
        """`change` may raise, and then nothing has changed."""
        with self._lock:
            self._refuse_during_a_game()
            self._keep(armies.with_starter_suggestions(change(self.draft)))
            self._point_watcher()

    def change_table(self, change: Callable[[Draft], Draft]) -> None:
        """From here on the table's frame and walls are the host's, and a new scan will not replace them."""
        with self._lock:
            before = tables.as_seen(self.draft, self.sight)
            anchored = tables.anchored(before, self.sight)
            self._refuse_during_a_game()
            self._keep(change(anchored))
            self._aimed_for = Notes(rig=before.rig, likeness=anchored.likeness)
            self._point_watcher()

    def choose_camera(self, source: str) -> None:
        with self._lock:
            self.change(lambda draft: tables.with_source(draft, source))
            self._chosen_source = source

    def look_again(self, change: Callable[[Draft], Draft]) -> None:
        """As `change`, for a camera that may have been moved: it refocuses and looks afresh."""
        with self._lock:
            self._refuse_during_a_game()
            self._keep(change(self.draft))
            self._point_watcher(afresh=True)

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
            scenario = _scenario(draft, sight)
            notes = Notes(rig=draft.rig, likeness=draft.likeness).model_dump(mode="json")
            if draft.rig is None:
                self.room.show_picture(None)  # it may still be the demo's
            self.room.start(draft.game, scenario, real_dice=draft.real_dice, notes=notes)

    def _found(self, patience_s: float) -> Sight:
        if not (self.draft.rig and self.draft.rig.source and self.draft.rig.setup):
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
            self.room.store.put("setup", "draft", draft.model_dump(mode="json"))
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
                self._match = self.room.match
            self._point_watcher()

    def _learn_from_match(self) -> None:
        """Charts that were filled in and walls that were rebuilt during a game are there for the next."""
        if self._match is None or not (notes := _notes_of(self._match)):
            return
        draft, state = self.draft, self._match.state
        missing = [ask.key for ask in GAMES[state.game].about.settings if ask.missing_from_source]
        opening = self._match.book.opening.state
        filled = {
            key: state.settings[key]
            for key in missing
            if state.settings.get(key) != opening.settings.get(key)
        }
        if filled:
            draft = draft.with_settings(state.game, draft.house_rules.get(state.game, {}) | filled)
        if draft.table and draft.likeness == notes.likeness and draft.table.walls == opening.table.walls:
            draft = draft.but(table=tables.with_walls_after_a_game(draft.table, state.table.walls))
        self._keep(draft)

    def _point_watcher(self, afresh: bool = False) -> None:
        match, draft = self.room.match, self.draft
        notes, roster, table = Notes(rig=draft.rig, likeness=draft.likeness), draft.roster, draft.table
        if match:
            notes, roster, table = (
                self._with_todays_camera(_notes_of(match) or Notes()),
                match.roster,
                match.state.table,
            )
        aim, rig = self.watcher.orders.aim, notes.rig
        if afresh or notes != self._aimed_for:
            aim = (
                Aim(rig.source, rig.flipped, rig.setup, notes.likeness, afresh)
                if rig and rig.source
                else None
            )
            self._aimed_for = notes
        walls = vision_walls_of(table.walls) if table and notes.likeness else None
        self.watcher.order(Orders(aim, pieces_of(roster), walls, match.book.number if match else None))

    def _with_todays_camera(self, notes: Notes) -> Notes:
        """The draft knows best how a camera hangs now."""
        if notes.rig is None:
            return notes
        source, rig = self._chosen_source or notes.rig.source, self.draft.rig
        if not (rig and rig.height_mm and rig.source == source):
            rig = notes.rig.model_copy(update={"source": source})
        return Notes(rig=rig, likeness=notes.likeness)


def _notes_of(match: Match) -> Notes | None:
    """None for a game that did not start here, such as the demo."""
    return Notes.model_validate(match.notes) if "rig" in match.notes else None


def _from_anywhere(source: str) -> str:
    """A file is remembered by its whole path, since the next start may be from another folder."""
    with suppress(OSError, ValueError):
        if not source.strip().isdecimal() and Path(source).is_file():
            return str(Path(source).absolute())
    return source


def _as_told(
    draft: Draft,
    source: str | None,
    setup: Setup | None,
    roster: tuple[Entry, ...] | None,
    game: str,
    settings: Answers | None,
) -> Draft:
    if roster or settings or game != MAIN_GAME:
        draft = draft.but(game=game)
    if roster:
        draft = armies.with_armies(draft, roster).but(teams=tuple(dict.fromkeys(e.team for e in roster)))
    if settings:
        draft = draft.with_settings(game, settings)
    if source is not None:
        draft = tables.with_source(draft, source)
    if setup is None:
        return draft
    rig = (draft.rig or Rig()).told(setup)
    is_new_table = rig != draft.rig or (source and roster)
    return tables.forgotten(draft.but(rig=rig)) if is_new_table else draft


def _scenario(draft: Draft, sight: Sight) -> Scenario:
    table, roster = draft.game_table, draft.roster
    if table is None:
        raise Refusal("no-table", "There is no table yet. Choose a camera, or play without one.")
    if empty := [team for team in draft.teams if all(entry.team != team for entry in roster)]:
        raise Refusal("no-army", f"The {empty[0]} team has no units yet. Give it some, or remove the team.")
    return Scenario(table=table, roster=roster, poses=starting_poses(draft, sight), settings=draft.settings)
