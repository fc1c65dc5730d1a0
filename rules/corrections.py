"""The commands by which players put the referee right, in every game."""

from __future__ import annotations

from pydantic import JsonValue, ValidationError

from rules.play import Command, Play, Refusal
from rules.state import Unit
from rules.table import Place, Pose, Table

MAX_NUMBER = 1_000_000


def correct(play: Play, command: Command) -> None:
    if not command.values:
        raise Refusal("bad-correction", "Say which number to correct.")
    for key, value in command.values.items():
        if command.unit is None:
            _correct_game(play, key, _number(value))
        else:
            _correct_unit(play, play.state.units[command.unit], key, _number(value))


def _number(value: JsonValue) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= MAX_NUMBER:
        raise Refusal("bad-correction", f"Type a number from 0 to {MAX_NUMBER:,}.")
    return value


def _correct_game(play: Play, key: str, number: float) -> None:
    state = play.state
    if key == "points" and state.turn.points is not None:
        number = state.turn.points = int(number)
    elif key in state.counters:
        state.counters[key] = number
    else:
        raise Refusal("bad-correction", f'This game has no number called "{key}".')
    play.say(f"{key[:1].upper()}{key[1:]} set to {number:g}.")


def _correct_unit(play: Play, unit: Unit, key: str, number: float) -> None:
    if key == "health" and unit.health is not None:
        unit.health, unit.max_health = number, max(number, unit.max_health or 0)
    elif key == "max_health" and unit.health is not None:
        unit.health, unit.max_health = min(number, unit.health), number
    elif key in unit.counters:
        unit.counters[key] = number
    else:
        raise Refusal("bad-correction", f'{unit.name} has no number called "{key}".')
    play.say(f"{unit.name}'s {key.replace('_', ' ')} set to {number:g}.", unit=unit.name)


def pose_at(place: Place, was: Pose | None) -> Pose:
    """What a finger leaves unsaid stays as it was, but for the height, which is the ground's."""
    headings = was.model_dump(include={"heading_deg", "turret_heading_deg"}) if was else {}
    return Pose.model_validate(headings | place.model_dump(exclude_none=True))


def place(play: Play, command: Command) -> None:
    if command.unit is None:
        raise Refusal("no-unit", "Tap the unit to put down.")
    unit, to = play.state.units[command.unit], command.to
    width_mm, depth_mm = play.state.table.size_mm
    if to and not (0 <= to.x_mm <= width_mm and 0 <= to.y_mm <= depth_mm):
        raise Refusal("off-table", "That spot is off the table.")
    unit.pose, unit.inside = pose_at(to, unit.pose) if to else None, None
    for passenger in play.state.units.values():
        if passenger.inside == unit.name:
            passenger.pose = unit.pose
    play.say(f"{unit.name} {'put down' if to else 'taken off the table'}.", unit=unit.name)


def rebuild(play: Play, command: Command) -> None:
    try:
        play.state.table = Table.model_validate(command.values.get("table"))
    except ValidationError as error:
        raise Refusal("bad-table", f"That table cannot be used: {error.errors()[0]['msg']}.") from error
    play.say("The scenery has changed.")


CORRECTIONS = {"correct": correct, "place": place, "rebuild": rebuild}
