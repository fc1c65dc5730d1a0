"""All that differs between two states, in words and as shapes on the map."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rules.display import Shape
from rules.ruleset import RuleSet
from rules.state import State, Unit
from rules.table import Item, Table, most_turned_deg
from rules.words import capital, listed, turn_of

SPOT_MM = 12.0  # half the width of the mark on a spot


def consequences(rule_set: RuleSet, before: State, after: State) -> list[str]:
    lines = [
        line
        for name, unit in after.units.items()
        if (was := before.units.get(name)) != unit
        for line in (_of_unit(rule_set, after, was, unit) if was else [f"{name} joins the game."])
    ]
    lines += [f"{name} leaves the game." for name in before.units if name not in after.units]
    lines += _of_counters("", before.counters, after.counters)
    lines += _of_table(before.table, after.table)
    lines += [
        f"The house rule “{ask.label}” changes."
        for ask in rule_set.about.settings
        if before.settings.get(ask.key) != after.settings.get(ask.key)
    ]
    return [*lines, *_of_turn(before, after)]


def _of_unit(rule_set: RuleSet, state: State, was: Unit, now: Unit) -> Iterator[str]:
    name = now.name
    if was.alive != now.alive:
        yield f"{name} is back in the game." if now.alive else f"{name} is out."
    if (was.health, was.max_health) != (now.health, now.max_health) and now.alive:
        yield f"{name}'s health goes from {_health(was)} to {_health(now)}."
    yield from _of_counters(f"{name}'s ", was.counters, now.counters)
    if was.alive and now.alive:
        yield from _of_place(rule_set, state, was, now)
        if gained := [note for note in now.notes if note not in was.notes]:
            yield f"{name} is now marked: {', '.join(gained)}."
        # A move uses up marks such as its roll, which is no news.
        if was.pose == now.pose and (lost := [note for note in was.notes if note not in now.notes]):
            yield f"{name} is no longer marked: {', '.join(lost)}."


def _health(unit: Unit) -> str:
    return f"{unit.health or 0:g}/{unit.max_health or 0:g}"


def _of_place(rule_set: RuleSet, state: State, was: Unit, now: Unit) -> Iterator[str]:
    name = now.name
    if was.inside != now.inside:
        yield f"{name} is in {now.inside}." if now.inside else f"{name} is out of {was.inside}."
    elif was.pose == now.pose or now.inside:
        return
    elif was.pose is None or now.pose is None:
        yield f"{name} is {'put on' if now.pose else 'taken off'} the table."
    elif was.pose.spot != now.pose.spot:
        yield f"{name} moves {rule_set.measure_between(state, was.pose.spot, now.pose.spot)}."
    elif turned_deg := most_turned_deg(was.pose, now.pose):
        yield f"{name} turns by {turned_deg:.0f}°."
    elif was.pose.z_mm != now.pose.z_mm:
        yield f"{name} ends up {'higher' if now.pose.z_mm > was.pose.z_mm else 'lower'}."


def _of_counters(whose: str, before: Mapping[str, float], after: Mapping[str, float]) -> Iterator[str]:
    for key in {**before, **after}:
        if (was := before.get(key, 0)) != (now := after.get(key, 0)):
            yield f"{whose + key if whose else capital(key)}: from {was:g} to {now:g}."


def _of_table(before: Table, after: Table) -> Iterator[str]:
    def names(items: tuple[Item, ...], others: tuple[Item, ...]) -> str:
        return listed([item.label or item.kind for item in items if item not in others])

    if gone := names(before.items, after.items):
        yield f"Off the table: {gone}."
    if new := names(after.items, before.items):
        yield f"Onto the table: {new}."
    if before.walls != after.walls:
        doors = {wall.id: wall.door for wall in before.walls if wall.door}
        swung = [
            wall.door for wall in after.walls if wall.door and doors.get(wall.id, wall.door) != wall.door
        ]
        yield from [f"A door is {door}." for door in swung] or ["The scenery changes."]


def _of_turn(before: State, after: State) -> Iterator[str]:
    was, now = before.turn, after.turn
    if now.team and (was.team, was.number) != (now.team, now.number):
        yield f"Then it is {turn_of(now.team)}" + (
            "." if now.points is None else f", with {now.points} left to spend."
        )
    elif was.points != now.points:
        yield f"Points left in {turn_of(now.team)}: from {was.points} to {now.points}."
    if before.winners != after.winners:
        ending = f"{capital(listed(after.winners))} wins." if after.winners else "It's a draw."
        yield "The game goes on." if after.winners is None else ending


def movements(rule_set: RuleSet, before: State, after: State) -> list[Shape]:
    """A line with its length for each unit that changes place, and a mark for each that arrives."""
    shapes = []
    for name, unit in after.units.items():
        start = before.units[name].pose if name in before.units else None
        if unit.pose is None or unit.inside or (start and start.spot == unit.pose.spot):
            continue
        if start:
            line_mm = start.spot, unit.pose.spot
            shapes.append(
                Shape(style="path", line_mm=line_mm, label=rule_set.measure_between(after, *line_mm))
            )
        x_mm, y_mm = unit.pose.spot
        mark = tuple(
            (x_mm + dx * SPOT_MM, y_mm + dy * SPOT_MM) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))
        )
        shapes.append(Shape(style="circle", rings_mm=(mark,), label="" if start else name))
    return shapes
