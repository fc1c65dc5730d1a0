"""The set-up desk: it holds the draft and the camera, and starts the game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import JsonValue

from rules.roster import Entry
from vision.things import Setup

if TYPE_CHECKING:
    from server.room import Room


class Desk:
    def __init__(self, room: Room) -> None:
        self.room = room

    def open(
        self,
        source: str | None,
        setup: Setup | None = None,
        roster: tuple[Entry, ...] | None = None,
        game: str = "brick-war",
        settings: dict[str, JsonValue] | None = None,
    ) -> None:
        """Takes what the command line knows."""

    def close(self) -> None:
        """Lets go of the camera."""
