"""The demo: a rendered table, read by the same pipeline as a real one."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import cv2

from calibration.straighten import straighten
from rules.games import GAMES
from rules.ruleset import Scenario
from server.convert import pieces_of, pose_of, table_of
from server.files import parse_roster
from server.room import Room
from vision.scan import scan
from vision.sources import read_photo
from vision.things import Setup

FOLDER = Path(__file__).parent
CAMERA_HEIGHT_MM = 840.0
PICTURE_PX_PER_MM = 1.6


@cache
def _seen() -> tuple[Scenario, bytes]:
    roster = parse_roster((FOLDER / "roster.toml").read_bytes(), GAMES["brick-war"].about)
    photo = read_photo(FOLDER / "photo.jpg")
    found = scan(photo, pieces_of(roster), Setup(CAMERA_HEIGHT_MM))
    poses = {unit.name: pose_of(unit) for unit in found.units}
    scenario = Scenario(
        table=table_of(found), roster=tuple(e for e in roster if e.name in poses), poses=poses
    )
    picture = straighten(photo, found.calibration, PICTURE_PX_PER_MM)
    return scenario, cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def start_demo(room: Room, game_id: str) -> None:
    """A demo that was left running in the same data folder goes on."""
    scenario, picture_jpeg = _seen()
    room.resume_last()
    match = room.match
    if not (
        match and match.notes.get("demo") and match.state.game == game_id and match.state.winners is None
    ):
        room.start(game_id, GAMES[game_id].demo(scenario), notes={"demo": True})
    room.show_picture(picture_jpeg)
