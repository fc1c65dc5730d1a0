"""Numbers, lists and obstacles as the referee says them."""

from __future__ import annotations

from collections.abc import Sequence

from rules.geometry import Solid


def count(number: float, thing: str, things: str | None = None) -> str:
    return f"{number:g} {thing}" if number == 1 else f"{number:g} {things or thing + 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def capital(words: str) -> str:
    """Unlike str.capitalize, this leaves the names inside alone."""
    return words[:1].upper() + words[1:]


def turn_of(team: str | None) -> str:
    return f"{team}' turn" if str(team).endswith("s") else f"{team}'s turn"


def sentence(words: str) -> str:
    return f"{capital(words)}."


def obstacle_words(blame: Solid | None) -> str:
    """What is in the way, to follow "hidden by" or to come before "is in the way"."""
    if blame is None:
        return "something"
    things = {
        "wall": "a wall",
        "door": "a closed door",
        "hull": blame.name,
        "water": "water",
        "edge": "the edge of the table",
        "gap": "a gap that is too small",
        "drop": "a drop",
    }
    return things[blame.kind]
