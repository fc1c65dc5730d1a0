"""Checks answers against their `Ask`s, forgiving case and spacing but never ignoring a mistake."""

from __future__ import annotations

import difflib
import math
import re
from collections.abc import Iterable, Mapping, Sequence

from pydantic import JsonValue

from rules.forms import Ask
from rules.play import Refusal

YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}
MAX_TEXT_LETTERS, MAX_LIST_ROWS = 500, 200


def plain(word: str) -> str:
    """The form in which keys and choices are compared: "Light Vehicle" is "light-vehicle"."""
    return re.sub(r"[\s_-]+", "-", word.strip().casefold()).replace("armor", "armour")


def hint(word: str, known: Iterable[str]) -> str:
    """The cure for a word that is none of `known`."""
    spelt = {plain(name): name for name in known}
    if nearest := difflib.get_close_matches(plain(word), spelt, 1):
        return f'Did you mean "{spelt[nearest[0]]}"?'
    return f"Use one of: {', '.join(list(spelt.values())[:20])}." if spelt else "Remove it."


def by_known_key(values: Mapping[str, JsonValue], keys: Iterable[str], whose: str) -> dict[str, JsonValue]:
    """`values` under the right spelling of each key."""
    spelt = {plain(key): key for key in keys}
    found: dict[str, JsonValue] = {}
    for typed, value in values.items():
        key = spelt.get(plain(typed))
        if key is None:
            raise Refusal("unknown-key", f'{whose}: there is no "{typed}". {hint(typed, spelt.values())}')
        if key in found:
            raise Refusal("key-twice", f'{whose}: "{key}" is given twice. Keep one.')
        found[key] = value
    return found


def checked(asks: Sequence[Ask], values: Mapping[str, JsonValue], whose: str) -> dict[str, JsonValue]:
    """An answer to every ask, with defaults filled in. `whose` opens each refusal."""
    given = by_known_key(values, (ask.key for ask in asks), whose)
    return {
        ask.key: ask.default if given.get(ask.key) is None else _answer(ask, given[ask.key], whose)
        for ask in asks
    }


def _answer(ask: Ask, value: JsonValue, whose: str) -> JsonValue:
    where = f"{whose}: {ask.key}"
    match ask.type, value:
        case (("number" | "whole" | "heading"), _):
            return _number(ask, value, where)
        case "bool", bool():
            return value
        case "bool", str(word) if plain(word) in YES_OR_NO:
            return YES_OR_NO[plain(word)]
        case "choice", str() | int():
            return _choice(ask, str(value), where)
        case (("text" | "unit"), str(text)) if len(text) <= MAX_TEXT_LETTERS:
            return text.strip()
        case "units", list(names) if all(isinstance(name, str) for name in names):
            return value
        case "by-team", dict(numbers):
            return {team.strip(): _number(ask, n, where) for team, n in numbers.items() if n is not None}
        case "chart", dict(rows):
            known = by_known_key(rows, (row.value for row in ask.rows), where)
            return {row: _chart_row(ask, cells, f"{where}, {row}") for row, cells in known.items()}
        case "list", list(rows) if len(rows) <= MAX_LIST_ROWS and all(isinstance(r, dict) for r in rows):
            return [checked(ask.parts, row, where) for row in rows if isinstance(row, dict)]
    wanted = {
        "bool": "true or false",
        "choice": "one of: " + ", ".join(choice.value for choice in ask.choices),
        "text": f"text of up to {MAX_TEXT_LETTERS} letters",
        "unit": "a unit's name",
        "units": "a list of units' names",
        "by-team": "a number for each team, such as { red = 2 }",
        "list": f"a list of up to {MAX_LIST_ROWS} rows",
    }
    raise Refusal("bad-value", f"{where} is {_shown(value)}. It must be {wanted.get(ask.type, 'a table')}.")


def _shown(value: JsonValue) -> str:
    return f'"{value[:40]}"' if isinstance(value, str) else str(value).lower()[:40]


def _choice(ask: Ask, word: str, where: str) -> str:
    for choice in ask.choices:
        if plain(word) in (plain(choice.value), plain(choice.label)):
            return choice.value
    cure = hint(word, (choice.value for choice in ask.choices))
    raise Refusal("bad-value", f"{where} cannot be {_shown(word)}. {cure}")


def _number(ask: Ask, value: JsonValue, where: str) -> float:
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?\d{1,9}(\.\d+)?\s*", value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e9:
        raise Refusal("bad-value", f"{where} is {_shown(value)}. It must be a number, such as 2 or 2.5.")
    if ask.type == "whole" and value != int(value):
        raise Refusal("bad-value", f"{where} is {value:g}. It must be a whole number.")
    low = -math.inf if ask.minimum is None else ask.minimum
    high = math.inf if ask.maximum is None else ask.maximum
    if not low <= value <= high:
        limit = f"at least {low:g}" if value < low else f"at most {high:g}"
        raise Refusal("bad-value", f"{where} is {value:g}. It must be {limit}.")
    return int(value) if ask.type == "whole" else value


def _chart_row(ask: Ask, cells: JsonValue, where: str) -> JsonValue:
    if not isinstance(cells, dict):
        raise Refusal("bad-value", f"{where} is {_shown(cells)}. It must give a number for each column.")
    known = by_known_key(cells, (column.value for column in ask.columns), where)
    return {column: None if n is None else _number(ask, n, where) for column, n in known.items()}
