"""Moves on foot: walks, jumps, ladders and squads."""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping

from rules.brick_war import harm, parts, routes, turns, words
from rules.brick_war.field import Field, place_of, point_body
from rules.brick_war.house import House, house_of
from rules.brick_war.ledger import forget_roll, ledger_of, record
from rules.brick_war.numbers import DIE_SIDES, PRICES, SQUAD_SIZE, SQUAD_SPACES
from rules.brick_war.routes import Route
from rules.brick_war.units import is_character, kit_of, move_to
from rules.common import pose_of
from rules.geometry.shapes import GRAZE_MM
from rules.play import Command, Play, Refusal
from rules.ruleset import KNOCK_MM
from rules.state import State, Unit
from rules.table import Place, Pose, turn_deg
from rules.words import listed, sentence


def free_to_walk(state: State, name: str | None) -> Unit:
    unit = parts.walker(state, name)
    if name in ledger_of(state).walked and not house_of(state).repeat_moves:
        raise Refusal("moved-already", f"{name} has already walked this turn.")
    return unit


def roll(play: Play, command: Command) -> None:
    """Declare a walk: pay and roll now, move afterwards."""
    state = play.state
    unit = free_to_walk(state, command.unit)
    if kit_of(unit).veteran:
        raise Refusal("no-roll-needed", f"{unit.name} is a veteran, and walks without rolling.")
    if spaces := routes.known_spaces(state, unit):
        raise Refusal("rolled-already", f"{unit.name} has already rolled {spaces}. Now move the piece.")
    turns.pay(play, PRICES["walk"])
    record(state, rolled=ledger_of(state).rolled | {unit.name: roll_for(play, unit.name)})


def roll_for(play: Play, name: str) -> int:
    face = play.roll(DIE_SIDES, f"for {name}'s move")
    play.say(sentence(f"{name} rolls {face}"), "dice", name if name in play.state.units else None)
    return face


def walk(play: Play, command: Command) -> None:
    state, field = play.state, Field(play.state)
    unit = free_to_walk(state, command.unit)
    turns.pay(play, turns.price_of(state, "walk", unit))
    place = parts.destination(field, command)
    # Nobody is asked to roll for a walk that no roll would allow.
    route = routes.route_to(field, unit, place, routes.most_spaces(state, unit))
    route.insist(play)
    if routes.known_spaces(state, unit) is None:
        face = roll_for(play, unit.name)
        route = routes.route_to(field, unit, place, face)
        route.insist(play)
    forget_roll(state, unit.name)
    record(state, walked=(*ledger_of(state).walked, unit.name))
    arrive(play, field, unit, route, "walks")


def arrive(play: Play, field: Field, unit: Unit, route: Route, verb: str) -> None:
    path, start = route.path, pose_of(unit)
    length_mm = path.length_mm if path.found else math.dist(start.spot, route.end.spot)
    move_to(play.state, unit, route.end)
    play.say(f"{unit.name} {verb} {words.spaces(field.house, length_mm)}.", "move", unit.name)
    routes.remark_on_overlap(play, field, unit, route.end)
    if routes.is_deadly(field, path):
        harm.kill(play, unit, f"A fall of {words.spaces(field.house, path.fall_mm)}!")


def may_jump(house: House, unit: Unit) -> bool:
    return is_character(unit) or house.special_creatures_jump


def jumper(state: State, name: str | None) -> Unit:
    unit = parts.walker(state, name)
    if not may_jump(house_of(state), unit):
        raise Refusal("not-a-character", f"{name} is a special creature, and can't jump in this game.")
    return unit


def jump(play: Play, command: Command) -> None:
    field = Field(play.state)
    unit = jumper(play.state, command.unit)
    turns.pay(play, PRICES["jump"])
    route = routes.jump_to(field, unit, parts.destination(field, command))
    route.insist(play)
    if route.end.z_mm > pose_of(unit).z_mm + field.house.step_mm:
        move_to(play.state, unit, route.end)
        play.say(f"{unit.name} jumps up.", "move", unit.name)
    else:
        arrive(play, field, unit, route, "jumps")


def face(play: Play, command: Command) -> None:
    """Turning on the spot is free."""
    field, unit = Field(play.state), parts.walker(play.state, command.unit)
    end = routes.turned(pose_of(unit), parts.heading_deg(command))
    for name, why in routes.crowding(field, unit, end):
        play.insist(False, name, why)
    move_to(play.state, unit, end)
    play.say(f"{unit.name} turns round.", unit=unit.name)
    routes.remark_on_overlap(play, field, unit, end)


def ladder_ends(field: Field, unit: Unit, ladder_id: object) -> tuple[Pose, Pose]:
    """The end that a unit is nearer to, then the other."""
    ladder = next((ladder for ladder in field.state.table.ladders if ladder.id == ladder_id), None)
    if ladder is None:
        raise Refusal("no-ladder", "There is no such ladder on the table.")
    near, far = sorted((ladder.foot, ladder.top), key=lambda end: field.excess_mm(unit, point_body(end), 0))
    return near, far


def is_at_end(field: Field, place: Place, end: Pose) -> bool:
    """A real piece never stands exactly on the mark."""
    if math.dist(place.spot, end.spot) > max(field.house.slack_mm, KNOCK_MM) + GRAZE_MM:
        return False
    footing = field.footing(place, end.z_mm)
    return footing is not None and abs(footing.z_mm - end.z_mm) <= field.house.step_mm


def climb(play: Play, command: Command) -> None:
    field = Field(play.state)
    house = field.house
    unit = parts.character(parts.walker(play.state, command.unit))
    near, far = ladder_ends(field, unit, command.values.get("ladder"))
    turns.pay(play, PRICES["climb"])
    excess_mm = field.excess_mm(unit, point_body(near), house.ladder_reach_spaces)
    play.insist(not excess_mm, "too-far", f"{words.too_far(house, excess_mm)} from the ladder.")
    place = parts.on_table(field, command.to or place_of(far))
    is_there = command.to is None or is_at_end(field, place, far)
    play.insist(is_there, "off-ladder", f"Stand {unit.name} right at the end of the ladder.")
    end = (field.footing(place, far.z_mm) if command.to else None) or far
    play.insist(not (hull := field.hull_at(end)), "blocked", f"{hull} is in the way.")
    move_to(play.state, unit, end)
    play.say(f"{unit.name} climbs {'up' if far.z_mm > near.z_mm else 'down'} the ladder.", "move", unit.name)


def squad_places(state: State, command: Command) -> dict[str, Place]:
    """Each member's place: as given, or by following the leader's move."""
    if command.moves or command.unit is None or command.to is None:
        return command.moves
    mates = command.values.get("with")
    leader = parts.walker(state, command.unit)
    east_mm, north_mm = command.to.x_mm - pose_of(leader).x_mm, command.to.y_mm - pose_of(leader).y_mm
    places = {leader.name: command.to}
    for name in mates if isinstance(mates, list) else ():
        if not isinstance(name, str) or name not in state.units or state.units[name].team != leader.team:
            raise Refusal("not-a-squad", "A squad is three figures of your own team.")
        x_mm, y_mm = pose_of(state.units[name]).spot
        shifted = {"x_mm": x_mm + east_mm, "y_mm": y_mm + north_mm, "z_mm": None}
        places.setdefault(name, command.to.model_copy(update=shifted))
    return places


def spread_deg(state: State, places: Mapping[str, Place]) -> float:
    """The widest angle between a member's direction and the mean of all. One who stays put has none."""
    shifts = [complex(*to.spot) - complex(*pose_of(state.units[name]).spot) for name, to in places.items()]
    directions = [shift / abs(shift) for shift in shifts if abs(shift) > GRAZE_MM]
    mean_deg = math.degrees(cmath.phase(sum(directions)))
    return max((turn_deg(mean_deg, math.degrees(cmath.phase(way))) for way in directions), default=0.0)


def squad(play: Play, command: Command) -> None:
    state, field = play.state, Field(play.state)
    places = squad_places(state, command)
    if len(places) != SQUAD_SIZE:
        raise Refusal("not-a-squad", "A squad is three figures of your own team.")
    members = [parts.character(free_to_walk(state, name)) for name in places]
    turns.pay(play, PRICES["squad"])
    for place in places.values():
        parts.on_table(field, place)
    is_together = spread_deg(state, places) <= field.house.squad_spread_deg + GRAZE_MM
    play.insist(is_together, "not-together", "A squad must all go the same way.")
    spaces = min(SQUAD_SPACES, roll_for(play, "the squad")) if field.house.squads_roll else SQUAD_SPACES
    apart = field.without(*places)  # they set off together, so none is in another's way
    marches = [routes.route_to(apart, unit, places[unit.name], spaces) for unit in members]
    for unit, route in zip(members, marches, strict=True):
        route.insist(play, f"Squad move, {unit.name}:")
    play.say(f"{listed(list(places))} move as a squad.", "move", members[0].name)
    record(state, walked=(*ledger_of(state).walked, *places))
    for unit, route in zip(members, marches, strict=True):
        move_to(state, unit, route.end)
        if routes.is_deadly(field, route.path):
            harm.kill(play, unit, "What a fall!")
