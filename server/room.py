"""One game night: the match, the seats and what the camera shows. Safe to call from any thread."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pydantic import JsonValue

from rules import gate
from rules.games import GAMES
from rules.play import Refusal
from rules.ruleset import Scenario
from rules.table import Wall
from server.live import Feed
from server.referee import dice
from server.referee.book import Book
from server.referee.match import Match
from server.referee.records import Opening
from server.referee.views import game_view
from server.seats import Seats, stored_secret
from server.store import Store
from server.wire import CameraView, GameView, Sit, View
from vision.things import Sighting


class Room:
    def __init__(self, store: Store) -> None:
        self.store, self.seats, self.feed = store, Seats(store), Feed()
        self.player_key, self.host_key = stored_secret(store, "player"), stored_secret(store, "host")
        self.match: Match | None = None
        self.picture_jpeg: bytes | None = None
        # Run, outside the lock, when a game starts, resumes or is left, or its table changes.
        self.listeners: list[Callable[[], None]] = []
        self.after_play: Callable[[Match], None] = lambda match: None  # under the lock, at every change
        self._lock = threading.RLock()
        self._teams: tuple[str, ...] = ()
        self._game: GameView | None = None
        self._camera = CameraView()
        self._setup_version = self._phones = self._pictures = 0
        self._publish()

    @property
    def view(self) -> View:
        with self._lock:
            return View(
                game=self._game,
                teams=tuple(self._game.state.teams) if self._game else self._teams,
                seats=self.seats.views(),
                phones=self._phones,
                camera=self._camera,
                setup_version=self._setup_version,
            )

    def _publish(self) -> None:
        self.feed.publish(self.view.model_dump_json())

    @contextmanager
    def _showing(self) -> Iterator[None]:
        with self._lock:
            yield
            self._publish()

    # The game

    @contextmanager
    def reading(self) -> Iterator[Match]:
        with self._lock:
            if self.match is None:
                raise Refusal("no-game", "No game is being played yet.")
            yield self.match

    @contextmanager
    def playing(self) -> Iterator[Match]:
        """The match, to change. Every page is shown the result."""
        with self.reading() as match:
            table = match.state.table
            try:
                yield match
            finally:  # a refusal can leave a roll on show
                self._game = game_view(match)
                self._publish()
            self.after_play(match)
            is_rebuilt = match.state.table.walls != table.walls
        if is_rebuilt:
            self._tell_listeners()

    def start(
        self,
        game_id: str,
        scenario: Scenario,
        *,
        real_dice: bool = False,
        notes: Mapping[str, JsonValue] | None = None,
    ) -> int:
        play = gate.open_game(GAMES[game_id], scenario, lambda team, sides, why: dice.throw(sides))
        opening = Opening(
            state=play.state,
            roster=scenario.roster,
            calls=tuple(play.calls),
            real_dice=real_dice,
            notes=dict(notes or {}),
        )
        match = Match(Book.begin(self.store, opening), resumed=False)
        self._change_match(match)
        return match.book.number

    def resume(self, saved_game_id: int) -> None:
        with self._lock:  # so that no move lands on the old copy while this one is read
            self.match = match = Match(Book(self.store, saved_game_id), resumed=True)
        self._change_match(match)

    def resume_last(self) -> None:
        """Picks up the game that was being played when the server stopped."""
        if (number := self.store.get("room", "playing")) is not None:
            self.resume(number)

    def leave(self) -> None:
        self._change_match(None)

    def _change_match(self, match: Match | None) -> None:
        with self._showing():
            self.store.put("room", "playing", match.book.number if match else None)
            self.match, self._game = match, game_view(match) if match else None
            self._setup_version += 1
            if match:
                self.after_play(match)
        self._tell_listeners()

    def _tell_listeners(self) -> None:
        for listener in self.listeners:
            listener()

    # The camera

    def see(self, sightings: Iterable[Sighting]) -> None:
        with self._lock:
            if self.match:
                with self.playing() as match:
                    match.see(sightings)

    def offer_walls(self, walls: Iterable[Wall] | None) -> None:
        """None withdraws the offer."""
        with self._lock:
            if self.match:
                with self.playing() as match:
                    match.offer_walls(walls)

    def show_camera(self, state: str | None, advice: Sequence[str] = ()) -> None:
        if (state, tuple(advice)) != (self._camera.state, self._camera.advice):
            with self._showing():
                self._camera = CameraView(state=state, advice=tuple(advice), picture=self._camera.picture)

    def show_picture(self, jpeg: bytes | None) -> None:
        with self._showing():
            self.picture_jpeg, self._pictures = jpeg, self._pictures + 1
            self._camera = self._camera.model_copy(update={"picture": self._pictures if jpeg else 0})

    # Set-up and seats

    def set_teams(self, names: Iterable[str]) -> None:
        with self._showing():
            self._teams = tuple(names)

    def touch_setup(self) -> None:
        with self._showing():
            self._setup_version += 1

    def sit(self, token: str | None, sit: Sit) -> str:
        with self._showing():
            if strange := [team for team in sit.teams if team not in self.view.teams]:
                raise Refusal("no-such-team", f'There is no team called "{strange[0]}".')
            return self.seats.sit(token, sit)

    def count_connection(self, seat: str | None, is_host: bool, change: int) -> None:
        with self._showing():
            self.seats.connections[seat] += change
            self._phones += 0 if is_host else change
