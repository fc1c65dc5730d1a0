"""Rosters and house rules, as TOML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import tomli_w
from pydantic import JsonValue, ValidationError

from rules.answers import by_known_key, checked, plain
from rules.games import GAMES
from rules.play import Refusal
from rules.roster import MAX_TEAMS, MAX_UNITS, Entry
from rules.ruleset import About
from server.files.text import InputError, first_fault, parse_toml
from vision import codes

TABLE_KEYS = [key for key in Entry.model_fields if key != "traits"]


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise InputError(refusal.words) from refusal


def parse_house_rules(data: bytes, about: About) -> dict[str, JsonValue]:
    with _as_input_error():
        return checked(about.settings, parse_toml(data), "House rules")


def parse_roster(data: bytes, about: About) -> tuple[Entry, ...]:
    units: list[Any] = []
    for key, tables in parse_toml(data).items():
        if plain(key) not in ("unit", "units"):
            raise InputError(f'"{key}" does not belong here. Start every unit with the line [[unit]].')
        units += tables if isinstance(tables, list) else [tables]
    if not units or not all(isinstance(unit, dict) for unit in units):
        raise InputError("there are no units in it. Start every unit with the line [[unit]].")
    _check_count(len(units))
    with _as_input_error():
        entries = [_entry(unit, number, about) for number, unit in enumerate(units, 1)]
    teams: dict[str, str] = {}  # "Red" and "red" are one team
    entries = [e.model_copy(update={"team": teams.setdefault(e.team.casefold(), e.team)}) for e in entries]
    check_roster(entries, about)
    return tuple(entries)


def _entry(typed: dict[str, Any], number: int, about: About) -> Entry:
    name = next((str(value).strip() for key, value in typed.items() if plain(key) == "name"), "")
    whose = name[:60] or f"Unit {number}"
    values = by_known_key(typed, [*TABLE_KEYS, *(ask.key for ask in about.traits)], whose)
    own = {key: _tidied(key, values.pop(key), whose) for key in TABLE_KEYS if key in values}
    answers = checked(about.traits, values, whose)
    try:
        return Entry.model_validate(own | {"traits": {key: answers[key] for key in values}})
    except ValidationError as error:
        raise InputError(f"{whose}: {first_fault(error)}") from error


def _tidied(key: str, value: Any, whose: str) -> Any:
    if key in ("badge", "turret_badge") and isinstance(value, str):
        return re.sub(r"[\s,-]", "", value).upper() or None
    if isinstance(value, bool):
        raise InputError(f"{whose}: {key} cannot be true or false. See the roster's keys in the manual.")
    if key in ("name", "team") and isinstance(value, str | int):
        return " ".join(str(value).split())
    if key.endswith("_studs") and not (isinstance(value, list) and len(value) == 2):
        raise InputError(f"{whose}: {key} needs two numbers of studs, such as [6, 4].")
    return value


def _check_count(units: int) -> None:
    if units > MAX_UNITS:
        raise InputError(f"{units} units are over the limit of {MAX_UNITS}. Split the battle.")


def check_roster(entries: Sequence[Entry], about: About) -> None:
    _check_count(len(entries))
    if len({entry.team for entry in entries}) > MAX_TEAMS:
        raise InputError(f"there are more than {MAX_TEAMS} teams. Join some together.")
    names: set[str] = set()
    for entry in entries:
        if entry.name.casefold() in names:
            raise InputError(f'two units are called "{entry.name}". Rename one.')
        names.add(entry.name.casefold())
        with _as_input_error():
            traits = checked(about.traits, entry.traits, entry.name)
            GAMES[about.id].muster(entry.model_copy(update={"traits": traits}))
    _check_badges(entries)


def _check_badges(entries: Sequence[Entry]) -> None:
    owners: dict[str, str] = {}
    for entry in entries:
        if entry.turret_badge and not (entry.badge and entry.turret_badge_height_mm is not None):
            raise InputError(f"{entry.name}: a turret_badge needs a badge and a turret_badge_height_mm too.")
        for code in filter(None, (entry.badge, entry.turret_badge)):
            if fault := codes.fault(code):
                raise InputError(f"{entry.name}: {code[:20]} is no badge: {fault}.")
            if code in owners:
                raise InputError(
                    f"{entry.name}: the badge {code} is the same as {owners[code]}, or is it turned round. "
                    "Change two of its tiles."
                )
            owners |= dict.fromkeys(codes.turns(code), f"{entry.name}'s {code}")


def roster_warnings(entries: Sequence[Entry]) -> list[str]:
    return codes.warnings(code for entry in entries for code in (entry.badge, entry.turret_badge) if code)


def write_roster(entries: Sequence[Entry]) -> str:
    def keys(entry: Entry) -> dict[str, Any]:
        own = entry.model_dump(exclude_defaults=True, exclude={"traits"})
        return own | {key: value for key, value in entry.traits.items() if value is not None}

    return "\n".join(f"[[unit]]\n{tomli_w.dumps(keys(entry))}" for entry in entries)
