"""What `studsight play` was told, as changes to the draft."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from rules.games import MAIN_GAME
from rules.roster import Entry
from server.setup import armies, tables
from server.setup.draft import Answers, Draft, Rig
from vision.things import Setup


def from_anywhere(source: str) -> str:
    """A file is remembered by its whole path, since the next start may be from another folder."""
    with suppress(OSError, ValueError):
        if not source.strip().isdecimal() and Path(source).is_file():
            return str(Path(source).absolute())
    return source


def as_told(
    draft: Draft,
    source: str | None,
    setup: Setup | None,
    roster: tuple[Entry, ...] | None,
    game: str,
    settings: Answers | None,
) -> Draft:
    if roster or settings or game != MAIN_GAME:
        draft = armies.with_game(draft, game)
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
