"""The demo: a rendered table, read by the same pipeline as a real one."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from rules.games import GAMES, MAIN_GAME
from rules.ruleset import Scenario
from server.convert import pieces_of, pose_of, table_of
from server.demo.backdrop import Backdrop
from server.files import parse_roster
from server.referee.match import Match
from server.room import Room
from vision.scan import scan
from vision.sources import read_photo
from vision.things import Setup, Sighting

FOLDER = Path(__file__).parent
CAMERA_HEIGHT_MM = 840.0


@cache
def _seen() -> tuple[Scenario, Backdrop]:
    roster = parse_roster((FOLDER / "roster.toml").read_bytes(), GAMES[MAIN_GAME].about)
    photo, pieces = read_photo(FOLDER / "photo.jpg"), pieces_of(roster)
    found = scan(photo, pieces, Setup(CAMERA_HEIGHT_MM))
    poses = {unit.name: pose_of(unit) for unit in found.units}
    scenario = Scenario(table=table_of(found), roster=roster, poses=poses)
    return scenario, Backdrop(photo, read_photo(FOLDER / "cleared.jpg"), found, pieces)


def start_demo(room: Room, game_id: str) -> None:
    """A demo that was left running in the same data folder goes on."""
    scenario, backdrop = _seen()
    shown: tuple[Sighting, ...] | None = None

    def repaint(match: Match) -> None:
        nonlocal shown
        if match.notes.get("demo") and (standing := backdrop.standing(match.state)) != shown:
            shown = standing
            room.show_picture(backdrop.jpeg(standing))

    room.after_play = repaint
    room.resume_last()
    match = room.match
    if not (
        match and match.notes.get("demo") and match.state.game == game_id and match.state.winners is None
    ):
        room.start(game_id, GAMES[game_id].demo(scenario), notes={"demo": True})
