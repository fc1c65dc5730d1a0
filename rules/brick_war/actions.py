"""The life of a game: its start, each action, and tidying up after a correction."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from rules.brick_war import driving, gear, harm, loose, seats, shooting, turns, victory, walking
from rules.brick_war.field import Field, covers, place_of
from rules.brick_war.house import house_of
from rules.brick_war.ledger import ledger_of, record
from rules.brick_war.numbers import VETERAN_KILLS, WEAPONS
from rules.brick_war.units import (
    Weapon,
    crew_of,
    is_character,
    is_driver,
    is_machine,
    kit_of,
    move_to,
    refit,
)
from rules.common import handler, pose_of
from rules.play import Command, Play, Refusal
from rules.roster import Entry
from rules.state import Prompt, State, Unit
from rules.words import listed

ACTIONS: dict[str, Callable[[Play, Command], None]] = {
    "roll": walking.roll,
    "walk": walking.walk,
    "jump": walking.jump,
    "climb": walking.climb,
    "squad": walking.squad,
    "face": walking.face,
    "drive": driving.drive,
    "turn": driving.turn,
    "aim": driving.aim,
    "run-over": driving.confirm_run_over,
    "repair": driving.repair,
    "enter": seats.enter,
    "leave": seats.leave,
    "walk-in": seats.walk_in,
    "walk-out": seats.walk_out,
    "pick-up": gear.pick_up,
    "put-down": gear.put_down,
    "switch": gear.switch,
    "slide": gear.slide,
    "door": gear.swing_door,
    "attack": shooting.attack,
    "end-turn": lambda play, _: turns.end_turn(play),
}


def start(play: Play, roster: Sequence[Entry]) -> None:
    state, house = play.state, house_of(play.state)
    victory.check_winnable(state)
    state.teams.sort(key=lambda team: house.turn_order.get(team) or math.inf)
    for entry in roster:
        unit = state.units[entry.name]
        unit.health = unit.max_health = (unit.health or 0) + house.extra_health.get(unit.team, 0)
        if harm.earns_kills(house, unit):
            unit.counters["kills"] = 0
        if carrier := entry.traits.get("inside"):
            seats.seat_by_name(state, unit, str(carrier))
    _lay_out_weapons(state)
    _stand_on_floors(state)
    turns.begin_turn(play, state.teams[0])
    _show(state)


def _lay_out_weapons(state: State) -> None:
    items, homes = list(state.table.items), {}
    for item in loose.lying(state):
        arm = WEAPONS[item.kind]
        named = {"label": item.label or arm.label, "icon": item.icon or arm.icon}
        items[items.index(item)] = item.model_copy(update=named)
        for base in state.table.areas if item.kind == "flag" else ():
            if base.kind == "base" and covers(base, item.at):
                homes[item.id] = Weapon(kind="flag", home=base.team)
    if items:
        loose.set_items(state, items)
        record(state, loose=homes)


def act(play: Play, command: Command) -> None:
    state = play.state
    action = handler(ACTIONS, command)
    if state.prompt and command.action != "run-over":
        raise Refusal("answer-first", f"Answer this first: {state.prompt.words}")
    action(play, command)
    _carry_on(play)


def _carry_on(play: Play) -> None:
    state = play.state
    victory.judge(play)
    if state.winners is None and (turns.is_used_up(state) or state.turn.team in ledger_of(state).out):
        turns.end_turn(play)
    _show(state)


def settle(play: Play) -> None:
    state = play.state
    for unit in state.units.values():
        refit(unit, crew=tuple(rider.name for rider in crew_of(state, unit) if rider.inside == unit.name))
    for unit in state.units.values():
        if unit.alive and not unit.health:
            harm.kill(play, unit)
        elif unit.health and not unit.alive:
            harm.revive(play, unit)
        if not (unit.alive or is_machine(unit)):
            unit.pose = None
        _settle_rank(play, unit)
    _stand_on_floors(state)
    _carry_on(play)


def _settle_rank(play: Play, unit: Unit) -> None:
    has_earned = unit.counters.get("kills", 0) >= VETERAN_KILLS
    if has_earned and unit.alive and not kit_of(unit).veteran:
        harm.promote(play, unit)
    elif not has_earned:
        refit(unit, veteran=False)


def _stand_on_floors(state: State) -> None:
    """A unit put down by finger has no height, and a rebuilt wall may have left one in the air."""
    field = Field(state)
    for unit in state.units.values():
        if unit.pose and not unit.inside:
            footing = field.footing(place_of(unit.pose), unit.pose.z_mm)
            z_mm = unit.pose.z_mm
            if footing and not _is_under_roof(field, unit, footing.z_mm):
                z_mm = footing.z_mm
            move_to(state, unit, unit.pose.model_copy(update={"z_mm": z_mm}))


def _is_under_roof(field: Field, unit: Unit, floor_mm: float) -> bool:
    """Whether it fits, or nearly, beneath the floor found for it, where no figure could walk through."""
    pose, house = pose_of(unit), field.house
    ceiling_mm = field.scene.ceiling_mm(pose)
    height_mm = unit.top_mm if unit.hull_mm else house.headroom_mm
    return pose.z_mm + height_mm - house.wall_nudge_mm <= ceiling_mm <= floor_mm


def _show(state: State) -> None:
    """Bring the words that the page shows up to date."""
    doubts = ledger_of(state).doubts
    state.prompt = None
    if doubts:
        asked = state.units[doubts[0].vehicle].team
        state.prompt = Prompt(teams=(asked,), words=f"Did {doubts[0].vehicle} drive over {doubts[0].figure}?")
    for unit in state.units.values():
        unit.notes = _notes(state, unit)


def _notes(state: State, unit: Unit) -> list[str]:
    kit, ledger = kit_of(unit), ledger_of(state)
    notes = []
    if is_machine(unit) and not unit.alive:
        notes.append("wreck")
    elif is_character(unit) and unit.alive:
        notes.append(gear.label(kit.hand) if kit.hand else WEAPONS["hand"].label)
        notes += [f"spare {gear.label(spare)}" for spare in kit.spares]
    elif kit.seats and unit.alive:
        notes.append(f"carries {listed(kit.crew)}" if kit.crew else "empty")
    flags = {
        f"{'works' if is_driver(state, unit) else 'rides in'} {unit.inside}": unit.inside,
        "veteran": kit.veteran,
        "VIP": kit.vip and state.settings.get("victory") == "vip",
        "under repair": unit.name in ledger.repairs.values(),
        f"rolled {ledger.rolled.get(unit.name)}": unit.name in ledger.rolled,
    }
    return notes + [note for note, holds in flags.items() if holds]
