"""What the buttons do."""

from __future__ import annotations

import math
from collections.abc import Callable

from rules import common
from rules.common import standing
from rules.corrections import pose_at
from rules.free_play import battlesystem
from rules.free_play.numbers import ABOUT
from rules.free_play.showing import AMOUNT, RANGE, circle, distance
from rules.play import Command, Play, Refusal
from rules.table import INCH_MM


def _move(play: Play, command: Command) -> None:
    state, to = play.state, common.destination(command)
    unit = common.named(state, command.unit)
    start = common.pose_of(unit)
    if not all(0 <= at_mm <= side_mm for at_mm, side_mm in zip(to.spot, state.table.size_mm, strict=True)):
        raise Refusal("off-table", "That spot is off the table.")
    unit.pose = pose_at(to, start)
    play.say(f"{unit.name} moves {distance(state, math.dist(start.spot, to.spot))}.", "move", unit.name)


def _change_health(play: Play, command: Command) -> None:
    unit = common.named(play.state, command.unit)
    change = common.answers([AMOUNT], command)["amount"] * (1 if command.action == "heal" else -1)
    unit.health = min(unit.max_health or 0, max(0, round((unit.health or 0) + change, 6)))
    words = f"{unit.name} has {unit.health:g} left." if unit.health else f"{unit.name} is down."
    play.say(words, None if change > 0 else "hit" if unit.health else "death", unit.name)


def _set_range(play: Play, command: Command) -> None:
    unit = standing(play.state, command.unit)
    range_in = unit.data["range_in"] = common.answers([RANGE], command)["range_in"]
    play.say(f"{unit.name}'s range is {distance(play.state, range_in * INCH_MM) if range_in else 'not set'}.")


def _next_turn(play: Play, _: Command) -> None:
    play.state.turn.number += 1
    for unit in play.state.units.values():
        unit.data.pop("turn", None)
    play.say(f"Turn {play.state.turn.number}.", "turn")


def _fill_in(play: Play, command: Command) -> None:
    common.fill_in(play, command, ABOUT.settings)
    battlesystem.count_hits(play)


ACTIONS: dict[str, Callable[[Play, Command], None]] = {
    "move": _move,
    "hurt": _change_health,
    "heal": _change_health,
    "range": _set_range,
    "circle": lambda play, command: play.say(circle(play.state, command).words),
    "attack-dice": battlesystem.roll_attack,
    "events": battlesystem.roll_events,
    "end-turn": _next_turn,
    "fill-in": _fill_in,
    "finish": common.finish,
}
