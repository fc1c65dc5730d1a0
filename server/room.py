"""One game night: the match, the seats and what the camera shows. Safe to call from any thread."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from pydantic import JsonValue

from rules.play import Refusal
from rules.ruleset import Scenario
from rules.table import Wall
from rules.words import listed
from server.computer.wire import ComputerView
from server.live import Feed
from server.referee import opening
from server.referee.match import Match
from server.referee.orders import Forbidden
from server.referee.record import GameRecord
from server.referee.sightings import has_moved_on
from server.referee.views import game_view
from server.seats import Seats, stored_secret
from server.store import Store, StoredGame
from server.wire import CameraView, ComputerSeat, GameView, Sit, View
from vision.dice import Die
from vision.things import Sighting


class NoGame(Refusal):
    def __init__(self) -> None:
        super().__init__("no-game", "No game is being played yet.")


class Room:
    def __init__(self, store: Store) -> None:
        self.store, self.seats, self.feed = store, Seats(store), Feed()
        self.player_key, self.host_key = stored_secret(store, "player"), stored_secret(store, "host")
        self.match: Match | None = None
        self.picture_jpeg: bytes | None = None
        # Run outside the lock: when a game starts, resumes or is left, or its scenery changes;
        self.listeners: list[Callable[[], None]] = []
        # and when the host has accepted a proposal of scenery, or declined it.
        self.scenery_listeners: list[Callable[[bool], None]] = []
        # Run under the lock at every change of the game, so they must be quick.
        self.watchers: list[Callable[[], None]] = []
        self._lock = threading.RLock()
        self._teams: tuple[str, ...] = ()
        self._game: GameView | None = None
        self._camera, self._computer = CameraView(), ComputerView()
        self._message: str | None = None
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
                seats_locked=self._seats_locked,
                computer=self._computer,
                message=self._message,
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
                raise NoGame
            yield self.match

    @contextmanager
    def playing(self) -> Iterator[Match]:
        """The match, to change. Every page is shown the result."""
        with self.reading() as match:
            walls = match.state.table.walls
            try:
                yield match
            finally:  # a refusal can leave a roll on show
                self._game = game_view(match)
                self._publish()
                self._tell_watchers()
            accepted, match.scenery_answer = match.scenery_answer, None
            if record := opening.next_game(self.store, match, self.seats.player_of):
                self._play(record, resumed=True)
            is_news = self.match is not match or match.state.table.walls != walls
        if accepted is not None:
            for listener in self.scenery_listeners:
                listener(accepted)
        if is_news:
            self._tell_listeners()

    def start(
        self,
        game_id: str,
        scenario: Scenario,
        *,
        real_dice: bool = False,
        notes: Mapping[str, JsonValue] | None = None,
        computers: Mapping[str, ComputerSeat] | None = None,
    ) -> int:
        with self._lock:
            news = opening.set_aside_words(self.match) if self.match else self._message
            stored = opening.new_game(game_id, scenario, real_dice, notes or {}, computers or {}, news=news)
            self._play(record := GameRecord.begin(self.store, stored), resumed=False)
        self._tell_listeners()
        return record.number

    def resume(self, saved_game_id: int) -> None:
        # Under the lock, so that no move lands on the old copy while this one is read.
        with self._lock, opening.explained_if_unreadable():
            self._play(opening.saved_game(self.store, saved_game_id), resumed=True)
        self._tell_listeners()

    def resume_last(self) -> None:
        """Picks up the game that was being played when the server stopped, if it can be read."""
        if (number := self.store.get("room", "playing")) is not None:
            try:
                self.resume(number)
            except Refusal as refusal:
                with self._showing():
                    self._message = refusal.words

    def leave(self) -> None:
        with self._lock:
            self._remember(None)
            self._show_match(None, None)
        self._tell_listeners()

    def set_aside(self) -> None:
        """Makes way for a new game, and says so. Until that begins, a restart comes back to this one."""
        with self.reading() as match:
            self._show_match(None, None, opening.set_aside_words(match))
        self._tell_listeners()

    def game_archive(self) -> StoredGame | None:
        """The game being played, whole."""
        with self._lock:
            return self.store.load_game(self.match.number) if self.match else None

    def start_from_archive(self, stored: StoredGame) -> None:
        with self._lock, opening.explained_if_unreadable():
            self._play(GameRecord.begin(self.store, stored), resumed=False)
        self._tell_listeners()

    def _play(self, record: GameRecord, *, resumed: bool) -> None:
        match = Match(record, self.seats.player_of, resumed=resumed)
        game = game_view(match)
        self._remember(match.number)  # first, so that nothing has changed if the disk refuses
        self._show_match(match, game)

    def _remember(self, playing: int | None) -> None:
        if self.store.get("room", "playing") != playing:
            self.store.put("room", "playing", playing)

    def _show_match(self, match: Match | None, game: GameView | None, message: str | None = None) -> None:
        self.match, self._game, self._message = match, game, message
        self._setup_version += 1
        self._publish()
        self._tell_watchers()

    def _tell_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()

    def _tell_listeners(self) -> None:
        for listener in self.listeners:
            listener()

    def _tell_match(self, news: Callable[[Match], None]) -> None:
        """With no game, it is dropped."""
        with suppress(NoGame), self.playing() as match:
            news(match)

    # The camera

    def see(self, sightings: Iterable[Sighting]) -> None:
        self._tell_match(lambda match: match.see(sightings))

    def see_snap(self, sightings: Iterable[Sighting], game: int, version: int) -> None:
        """Only the pieces that a photo shows. `game` and `version` are those of the moment it was taken."""
        with self.playing() as match:
            self.refuse_if_moved_on(game, version)
            match.see_snap(sightings)

    def refuse_if_moved_on(self, game: int, version: int) -> None:
        with self.reading() as match:
            if game != match.number or has_moved_on(match.log, version):
                raise Refusal("stale", "The game has moved on since that photo. Take another.")

    def see_dice(self, thrown: Sequence[Die]) -> None:
        """Dice that are newly thrown, each once."""
        self._tell_match(lambda match: match.see_dice(thrown))

    def propose_scenery(self, walls: Iterable[Wall] | None) -> None:
        """None withdraws the proposal."""
        self._tell_match(lambda match: match.propose_scenery(walls))

    def show_camera(self, state: str | None, advice: Sequence[str] = ()) -> None:
        if (state, tuple(advice)) != (self._camera.state, self._camera.advice):
            with self._showing():
                self._camera = CameraView(state=state, advice=tuple(advice), picture=self._camera.picture)

    def show_picture(self, jpeg: bytes | None) -> None:
        with self._showing():
            self.picture_jpeg, self._pictures = jpeg, self._pictures + 1
            self._camera = self._camera.model_copy(update={"picture": self._pictures if jpeg else 0})

    def show_computer(self, computer: ComputerView) -> None:
        with self._showing():
            self._computer = computer

    # Set-up and seats

    def set_teams(self, names: Iterable[str]) -> None:
        with self._showing():
            self._teams = tuple(names)

    def touch_setup(self) -> None:
        with self._showing():
            self._setup_version += 1

    @property
    def _seats_locked(self) -> bool:
        return bool(self.match and self.match.record.pending.seats_locked)

    def sit(self, token: str | None, sit: Sit, *, is_host: bool = False) -> str:
        """Joining a team in mid-game is announced, since a second seat could agree with its owner."""
        with self._showing():
            if strange := [team for team in sit.teams if team not in self.view.teams]:
                raise Refusal("no-such-team", f'There is no team called "{strange[0]}".')
            was = self.seats.get(token)
            joined = [team for team in sit.teams if was is None or team not in was.teams]
            if joined and self._seats_locked and not is_host:
                raise Forbidden(
                    "The host has locked the seats. You can watch, or ask the host to unlock them."
                )
            if joined:
                self._tell_match(lambda match: match.announce(f"{sit.name} joins {listed(joined)}."))
            return self.seats.sit(token, sit)

    def count_connection(self, seat: str | None, is_host: bool, change: int) -> None:
        with self._showing():
            self.seats.connections[seat] += change
            self._phones += 0 if is_host else change
