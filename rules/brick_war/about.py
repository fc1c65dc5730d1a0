"""Brick War as data: its roster keys and its rules card."""

from __future__ import annotations

from pydantic import JsonValue

from rules.brick_war.house import SETTINGS
from rules.brick_war.numbers import KINDS, WEAPONS, kinds_of
from rules.display import CardSection
from rules.forms import Ask, Choice
from rules.ruleset import About


def _for(*kinds: str) -> dict[str, tuple[JsonValue, ...]]:
    return {"kind": kinds}


def _weapon_choice(name: str) -> Choice:
    arm = WEAPONS[name]
    label = f"{arm.label.capitalize()}: damage {arm.damage}, range {arm.range_spaces}"
    return Choice(value=name, label=label, icon=arm.icon)


MINIFIGS = _for("minifig")
CHARACTERS = _for(*kinds_of("character"))
MACHINES = _for(*kinds_of("vehicle", "turret"))
HELD = tuple(_weapon_choice(name) for name in WEAPONS if name not in ("hand", "flag"))

TRAITS = (
    Ask(
        key="kind",
        label="What is it?",
        type="choice",
        default="minifig",
        choices=tuple(Choice(value=name, label=kind.label, icon=kind.icon) for name, kind in KINDS.items()),
    ),
    Ask(
        key="weapon",
        label="Weapon",
        type="choice",
        default="hand",
        choices=(_weapon_choice("hand"), *HELD),
        only_if=CHARACTERS,
    ),
    Ask(key="helmet", label="Helmet (+2 health)", type="bool", default=False, only_if=MINIFIGS),
    Ask(key="armour", label="Armour (+5 health)", type="bool", default=False, only_if=MINIFIGS),
    Ask(
        key="holder",
        label="Weapon holder",
        type="bool",
        default=False,
        only_if=CHARACTERS,
        help="Carries a spare weapon. It rules out armour, except in an elite pack.",
    ),
    Ask(
        key="elite_pack",
        label="Elite pack",
        type="bool",
        default=False,
        only_if=MINIFIGS,
        help="Armour, helmet and weapon holder in one.",
    ),
    Ask(
        key="spare_weapon",
        label="Spare weapon",
        type="choice",
        default="none",
        choices=(Choice(value="none", label="None"), *HELD),
        only_if=CHARACTERS,
        help="Needs a weapon holder or an elite pack.",
    ),
    Ask(
        key="vip",
        label="VIP",
        type="bool",
        default=False,
        only_if=_for(*kinds_of("character", "special")),
        help="Matters only in a game of Kill the VIP.",
    ),
    Ask(
        key="inside",
        label="Starts inside",
        type="text",
        default="",
        only_if=CHARACTERS,
        help="The name of a vehicle, turret or special creature. The first one listed drives.",
    ),
    Ask(key="seats", label="Seats", type="whole", default=1, minimum=1, maximum=50, only_if=MACHINES),
    Ask(
        key="riders",
        label="Riders it can carry",
        type="whole",
        default=0,
        minimum=0,
        maximum=50,
        only_if=_for(*kinds_of("special")),
    ),
    Ask(key="gun", label="Has a gun", type="bool", default=True, only_if=MACHINES),
    Ask(
        key="gun_turns",
        label="Its gun turns on top",
        type="bool",
        default=False,
        only_if=MACHINES,
        help="A gun with a turret badge always does.",
    ),
    Ask(key="fires_upward", label="Can fire upward", type="bool", default=False, only_if=MACHINES),
)

CARD = (
    CardSection(
        heading="Your turn: 7 points",
        lines=(
            "1: pick up, put down, switch or slide a weapon; ladder; door",
            "2: walk one die roll; jump 3; get in or out; turn a turret",
            "3: drive a light vehicle; attack, which ends your turn",
            "4: drive a bigger vehicle; squad of three walks 4",
        ),
    ),
    CardSection(
        heading="Damage / range (a space is 4 studs)",
        lines=(
            "Hands 1/1, light 2/4, medium 3/5, heavy 4/4, melee 6/1, sniper 3/9",
            "Cannons: light 3/4, medium 4/7, large 6/7, turret 5/5",
            "Special creatures: junior 5/3, senior 7/4",
        ),
    ),
    CardSection(
        heading="Remember",
        lines=(
            "In range and in sight always hits.",
            "A vehicle needs a driver. Its gun must face the target.",
            "Blasts and wheels (2 damage) hurt friends too.",
            "A fall of 6 spaces kills. So does being in a destroyed vehicle.",
            "Two kills make a veteran: 12 health, and walks 6 with no roll.",
        ),
    ),
)

ABOUT = About(
    id="brick-war",
    title="Brick War",
    blurb="Minifigs, creatures and vehicles fight it out, with seven points to spend each turn.",
    credit="By Andrew, published on MOCpages in 2008.",
    traits=TRAITS,
    recruits=tuple({"weapon": name} for name in ("medium", "heavy", "sniper", "light", "melee")),
    hull_if=_for(*kinds_of("special", "vehicle", "turret")),
    settings=SETTINGS,
    marks=("door", "ladder", "water", "base"),
    items=(*HELD, Choice(value="flag", label="Flag", icon=WEAPONS["flag"].icon)),
    card=CARD,
)
