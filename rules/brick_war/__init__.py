"""Brick War, Andrew's turn-based LEGO war game. The manual is docs/games/brick-war.md."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rules.brick_war import actions, demo, offers, overlay, panel, readings, units, words
from rules.brick_war.about import ABOUT
from rules.brick_war.house import house_of
from rules.brick_war.shooting import ShotReport, judge_shot
from rules.display import Counter, Offer, Overlay, Reading
from rules.play import Command, Play
from rules.roster import Entry
from rules.ruleset import RuleSet, Scenario
from rules.state import State, Unit
from rules.table import Place

__all__ = ["BrickWar", "ShotReport", "judge_shot"]


class BrickWar(RuleSet):
    about = ABOUT

    def muster(self, entry: Entry) -> Unit:
        return units.muster(entry)

    def start(self, play: Play, roster: Sequence[Entry]) -> None:
        actions.start(play, roster)

    def act(self, play: Play, command: Command) -> None:
        actions.act(play, command)

    def settle(self, play: Play) -> None:
        actions.settle(play)

    def offers(self, state: State, team: str, unit: Unit | None) -> list[Offer]:
        return offers.for_unit(state, unit) if unit else offers.for_team(state, team)

    def overlay(self, state: State, command: Command) -> Overlay:
        return overlay.overlay(state, command)

    def read(self, state: State, moved: Mapping[str, Place | None]) -> list[Reading]:
        return readings.read(state, moved)

    def panel(self, state: State) -> list[Counter]:
        return panel.panel(state)

    def measure(self, state: State, distance_mm: float) -> str:
        return words.spaces(house_of(state), distance_mm)

    def demo(self, seen: Scenario) -> Scenario:
        return demo.demo(seen)
