"""The author's tables. Distances are in spaces. Our rulings' numbers are in `house`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from rules.table import INCH_MM

PRICES = {
    "slide": 1, "switch": 1, "pick-up": 1, "put-down": 1, "climb": 1, "door": 1,
    "walk": 2, "enter": 2, "leave": 2, "aim": 2, "jump": 2,
    "attack": 3, "squad": 4,
}  # fmt: skip

DIE_SIDES = 6
HELMET_HEALTH, ARMOUR_HEALTH = 2, 5
SLIDE_SPACES, SWITCH_SPACES, JUMP_SPACES = 1, 2, 3
SQUAD_SIZE, SQUAD_SPACES = 3, 4
RUN_OVER_DAMAGE = 2
REPAIR_TURNS = 2
BLAST_ACROSS_MM = 2 * INCH_MM
VETERAN_KILLS, VETERAN_HEALTH, VETERAN_SPACES = 2, 12, 6
CREATURE_HULL_STUDS = (4, 4)


@dataclass(frozen=True)
class Arm:
    """Anything that does damage: a weapon, a bite or a gun."""

    label: str
    icon: str
    damage: int
    range_spaces: int


WEAPONS = {
    "hand": Arm("bare hands", "👊", 1, 1),
    "light": Arm("light weapon", "🔫", 2, 4),
    "medium": Arm("medium weapon", "🏹", 3, 5),
    "heavy": Arm("heavy weapon", "💣", 4, 4),
    "melee": Arm("melee weapon", "🗡️", 6, 1),
    "sniper": Arm("sniper rifle", "🎯", 3, 9),
    "flag": Arm("flag", "🚩", 6, 1),
}


@dataclass(frozen=True)
class Kind:
    label: str
    icon: str
    family: Literal["character", "special", "vehicle", "turret"]
    health: int
    arm: Arm | None = None  # built in; characters hold theirs
    travel_spaces: int = 0
    move_points: int = 0
    repaired_health: int | None = None


KINDS = {
    "minifig": Kind("Minifig", "🙂", "character", 5),
    "robot": Kind("Robot", "🤖", "character", 5),
    "creature": Kind("Creature", "👾", "character", 7),
    "senior-creature": Kind("Senior special creature", "🐉", "special", 15, Arm("attack", "🔥", 7, 4)),
    "junior-creature": Kind("Junior special creature", "🐊", "special", 10, Arm("attack", "🔥", 5, 3)),
    "light-vehicle": Kind("Light vehicle", "🚙", "vehicle", 10, Arm("cannon", "💥", 3, 4), 7, 3, 7),
    "medium-vehicle": Kind("Medium vehicle", "🚚", "vehicle", 15, Arm("cannon", "💥", 4, 7), 7, 4, 10),
    "large-vehicle": Kind("Large vehicle", "🚛", "vehicle", 20, Arm("cannon", "💥", 6, 7), 5, 4, 15),
    "turret": Kind("Stationary turret", "🗼", "turret", 6, Arm("cannon", "💥", 5, 5)),
}


def kinds_of(*families: str) -> tuple[str, ...]:
    return tuple(name for name, kind in KINDS.items() if kind.family in families)
