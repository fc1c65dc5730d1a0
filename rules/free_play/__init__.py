"""Free play: measuring and counting for any other game. The manual is docs/games/free-play.md."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from shapely import Point

from rules import common
from rules import geometry as geo
from rules.common import setting, standing, why_not
from rules.corrections import pose_at
from rules.display import Counter, Offer, Overlay, Reading, Shape, Verdict
from rules.forms import Ask
from rules.free_play import battlesystem
from rules.free_play.numbers import ABOUT, SCALE, TURN_LENGTH
from rules.geometry.shapes import around
from rules.open_ground import body_of, inches, scene_of, shading, sight_shapes, stand_on_floors
from rules.play import Command, Play, Refusal
from rules.roster import Entry
from rules.ruleset import RuleSet, Scenario
from rules.state import State, Unit
from rules.table import INCH_MM, Place
from rules.words import listed, obstacle_words

WHERE = Ask(key="to", label="Where?", type="place")
AMOUNT = Ask(key="amount", label="How much?", type="number", default=1, minimum=0, maximum=10_000)
RADIUS = Ask(
    key="radius_in", label="Inches from the middle", type="number", default=3, minimum=0.1, maximum=400
)
RANGE = Ask(key="range_in", label="Inches; 0 for none", type="number", default=12, minimum=0, maximum=400)


class FreePlay(RuleSet):
    about = ABOUT
    by_consent = ("fill-in", "finish")

    def muster(self, entry: Entry) -> Unit:
        traits: dict[str, Any] = entry.traits
        return Unit(
            name=entry.name,
            team=entry.team,
            kind="unit",
            icon="🐉" if entry.hull_mm else "🏹" if traits["missile"] else "⚔️",
            hull_mm=entry.hull_mm,
            top_mm=entry.badge_top_mm,
            health=traits["health"],
            max_health=traits["health"],
            data={key: traits[key] for key in ("attack_dice", "missile", "flying")},
        )

    def start(self, play: Play, roster: Sequence[Entry]) -> None:
        stand_on_floors(play.state)

    def act(self, play: Play, command: Command) -> None:
        common.handler(ACTIONS, command)(play, command)
        self.settle(play)

    def settle(self, play: Play) -> None:
        super().settle(play)
        stand_on_floors(play.state)
        for unit in play.state.units.values():
            battlesystem.note_events(unit)

    def is_open_to_all(self, state: State, command: Command) -> bool:
        """The button to hurt an enemy is on the attacker's phone."""
        return command.action == "hurt"

    def offers(self, state: State, team: str, unit: Unit | None) -> list[Offer]:
        if unit:
            return _unit_offers(unit)
        events = why_not(state, team, lambda: battlesystem.check_events(state))
        return [
            Offer(label="Next turn", icon="⏩", command=Command(action="end-turn")),
            Offer(label="Circle", icon="⭕", command=Command(action="circle"), asks=(RADIUS, WHERE)),
            Offer(label="Roll events", icon="🎲", command=Command(action="events"), refusal=events),
            *common.fill_in_offers(state, ABOUT.settings),
            common.finish_offer(state),
        ]

    def overlay(self, state: State, command: Command) -> Overlay:
        if command.action == "circle":
            return _circle(state, command) if command.to else Overlay()
        unit = state.units.get(command.unit or "")
        if unit is None or unit.pose is None:
            return Overlay()
        if command.action == "move" and command.to:
            words = _distance(state, math.dist(unit.pose.spot, command.to.spot))
            return Overlay(
                shapes=(Shape(style="path", line_mm=(unit.pose.spot, command.to.spot), label=words),),
                words=words,
            )
        return _looking(state, unit, state.units.get(command.target or ""))

    def read(self, state: State, moved: Mapping[str, Place | None]) -> list[Reading]:
        return common.moves_read(state, moved, "Move")

    def panel(self, state: State) -> list[Counter]:
        hours, minutes = divmod(round((state.turn.number - 1) * setting(state, TURN_LENGTH)), 60)
        scale = (
            [Counter(label="An inch is", value=f"{setting(state, SCALE):g} m")]
            if setting(state, SCALE)
            else []
        )
        clock = Counter(label="Time gone", value=f"{hours} h {minutes:02} min")
        return [Counter(label="Turn", value=str(state.turn.number)), clock, *scale]

    def measure(self, state: State, distance_mm: float) -> str:
        return _distance(state, distance_mm)

    def demo(self, seen: Scenario) -> Scenario:
        def traits(entry: Entry) -> dict[str, Any]:
            if entry.hull_studs:
                return {"large": True, "health": 20, "attack_dice": "d12"}
            return {"missile": entry.traits.get("weapon") != "hand"}

        return seen.model_copy(
            update={"roster": tuple(e.model_copy(update={"traits": traits(e)}) for e in seen.roster)}
        )


def _distance(state: State, distance_mm: float) -> str:
    metres = distance_mm / INCH_MM * setting(state, SCALE)
    return (
        f"{inches(distance_mm)} ({metres:,.{0 if metres >= 10 else 1}f} m)" if metres else inches(distance_mm)
    )


def _unit_offers(unit: Unit) -> list[Offer]:
    buttons = [
        ("Move", "👣", "move", (WHERE,)),
        ("Hurt", "💥", "hurt", (AMOUNT,)),
        ("Heal", "💚", "heal", (AMOUNT,)),
        ("Range", "⭕", "range", (RANGE,)),
        ("Attack dice", "🎲", "attack-dice", battlesystem.attack_asks(unit)),
    ]
    return [
        Offer(label=label, icon=icon, command=Command(action=action, unit=unit.name), asks=asks)
        for label, icon, action, asks in buttons
        if (unit.alive and unit.pose) or action == "heal"
    ]


def _looking(state: State, unit: Unit, target: Unit | None) -> Overlay:
    """With no range set, a unit's verdicts are of sight alone, and it shades all that it sees."""
    range_in: Any = unit.data.get("range_in")
    scene = scene_of(state)
    gun = geo.Gun(body_of(unit), range_in * INCH_MM if range_in else math.hypot(*state.table.size_mm))
    shapes = shading(geo.hit_area(scene, gun), "hit", "In range and in sight" if range_in else "In sight")
    if range_in:
        shapes += shading(around(gun.body.outline, gun.range_mm), "circle", _distance(state, gun.range_mm))
    shots = {
        other.name: geo.shot(scene, gun, body_of(other))
        for other in common.afield(state)
        if other is not unit
    }
    if target and target.name in shots:
        shapes += sight_shapes(shots[target.name])
    verdicts = []
    for name, shot in sorted(shots.items(), key=lambda item: item[1].distance_mm):
        reach = ["in range" if shot.in_range else "out of range"] if range_in else []
        sight = "in sight" if shot.in_sight else f"hidden by {obstacle_words(shot.blame)}"
        hurt = Offer(
            label=f"Hurt {name}", icon="💥", command=Command(action="hurt", unit=name), asks=(AMOUNT,)
        )
        words = ", ".join([_distance(state, shot.distance_mm), *reach, sight])
        verdicts.append(Verdict(target=name, can_hit=shot.can_hit, words=words, offer=hurt))
    return Overlay(shapes=tuple(shapes), verdicts=tuple(verdicts))


def _circle(state: State, command: Command) -> Overlay:
    radius_mm, centre = (
        common.answers([RADIUS], command)["radius_in"] * INCH_MM,
        Point(common.destination(command).spot),
    )
    inside = [u.name for u in common.afield(state) if body_of(u).outline.distance(centre) <= radius_mm]
    words = f"Within {_distance(state, radius_mm)}: {listed(inside) or 'nobody'}."
    return Overlay(
        shapes=tuple(shading(around(centre, radius_mm), "circle", _distance(state, radius_mm))), words=words
    )


def _move(play: Play, command: Command) -> None:
    state, to = play.state, common.destination(command)
    unit = common.named(state, command.unit)
    start = common.pose_of(unit)
    if not all(0 <= at_mm <= side_mm for at_mm, side_mm in zip(to.spot, state.table.size_mm, strict=True)):
        raise Refusal("off-table", "That spot is off the table.")
    unit.pose = pose_at(to, start)
    play.say(f"{unit.name} moves {_distance(state, math.dist(start.spot, to.spot))}.", "move", unit.name)


def _change_health(play: Play, command: Command) -> None:
    unit = common.named(play.state, command.unit)
    change = common.answers([AMOUNT], command)["amount"] * (1 if command.action == "heal" else -1)
    unit.health = min(unit.max_health or 0, max(0, round((unit.health or 0) + change, 6)))
    words = f"{unit.name} has {unit.health:g} left." if unit.health else f"{unit.name} is down."
    play.say(words, None if change > 0 else "hit" if unit.health else "death", unit.name)


def _set_range(play: Play, command: Command) -> None:
    unit = standing(play.state, command.unit)
    range_in = unit.data["range_in"] = common.answers([RANGE], command)["range_in"]
    play.say(
        f"{unit.name}'s range is {_distance(play.state, range_in * INCH_MM) if range_in else 'not set'}."
    )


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
    "circle": lambda play, command: play.say(_circle(play.state, command).words),
    "attack-dice": battlesystem.roll_attack,
    "events": battlesystem.roll_events,
    "end-turn": _next_turn,
    "fill-in": _fill_in,
    "finish": common.finish,
}
