"""`play` and `demo`."""

from __future__ import annotations

import sys
import tempfile
import threading
import webbrowser
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import segno
from pydantic import JsonValue
from rich.console import Console

from rules.roster import Entry
from server.cli.flags import rule_set
from server.demo import start_demo
from server.serve import Studsight
from vision.sources import ask_permission
from vision.things import Setup


@dataclass(frozen=True)
class Venue:
    host: str
    port: int
    data: Path | None
    opens_browser: bool


def demo(game: str, venue: Venue) -> None:
    game = rule_set(game).about.id
    with (
        tempfile.TemporaryDirectory(prefix="studsight-demo-") as scratch,
        closing(Studsight(venue.data or Path(scratch), venue.host, venue.port)) as studsight,
    ):
        with Console(stderr=True).status("Reading the demo table"):
            start_demo(studsight.room, game)
        _run(studsight, venue)


def play(
    source: str | None,
    setup: Setup | None,
    roster: tuple[Entry, ...] | None,
    game: str,
    settings: dict[str, JsonValue] | None,
    venue: Venue,
) -> None:
    game = rule_set(game).about.id
    data = venue.data or platformdirs.user_data_path("studsight", appauthor=False)
    with closing(Studsight(data, venue.host, venue.port)) as studsight:
        ask_permission()
        with Console(stderr=True).status("Looking at the table"):
            studsight.room.resume_last()
            if _is_another_game(studsight, roster, game):
                studsight.room.leave()
            studsight.desk.open(source, setup, roster, game, settings)
        _run(studsight, venue)


def _is_another_game(studsight: Studsight, roster: tuple[Entry, ...] | None, game: str) -> bool:
    """The same command after a crash goes on with its game; another roster means a new one."""
    match = studsight.room.match
    if match is None:
        return False
    if match.state.winners is not None or match.notes.get("demo"):
        return True
    return roster is not None and (roster, game) != (match.roster, match.state.game)


def _run(studsight: Studsight, venue: Venue) -> None:
    invitation = studsight.invitations()[0]
    segno.make_qr(invitation).terminal(out=sys.stdout, compact=True, border=2)
    print(f"Phones: {invitation}\nThis computer: {studsight.host_url}", flush=True)
    print("Leave this window open while you play. Ctrl-C stops.", file=sys.stderr, flush=True)
    if venue.opens_browser:
        threading.Thread(target=webbrowser.open, args=(studsight.host_url,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        studsight.run()
