"""Brick War, Andrew's turn-based LEGO war game. The manual is docs/games/brick-war.md."""

from __future__ import annotations

from collections.abc import Mapping

from rules.brick_war import units
from rules.brick_war.about import ABOUT
from rules.display import Offer, Overlay, Reading
from rules.play import Command, Play, Refusal
from rules.roster import Entry
from rules.ruleset import RuleSet
from rules.state import State, Unit
from rules.table import Place


class BrickWar(RuleSet):
    about = ABOUT

    def muster(self, entry: Entry) -> Unit:
        return units.muster(entry)

    def act(self, play: Play, command: Command) -> None:
        raise Refusal("unknown-action", f"Brick War has no action called {command.action}.")

    def offers(self, state: State, team: str, unit: Unit | None) -> list[Offer]:
        return []

    def overlay(self, state: State, command: Command) -> Overlay:
        return Overlay()

    def read(self, state: State, moved: Mapping[str, Place | None]) -> list[Reading]:
        return []
