"""Badge codes: which are legal, how far apart two are, and a good set to build."""

from __future__ import annotations

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

COLOUR_NAMES = {
    "R": "red",
    "Y": "yellow",
    "G": "green",
    "B": "blue",
    "W": "white",
    "K": "black",
    "O": "orange",
}
SAFE_DISTANCE = 2  # one misread tile then names nobody
SHUFFLES = 60


def turns(code: str) -> list[str]:
    """The four readings of a badge, starting at each tile in turn, clockwise."""
    return [code[start:] + code[:start] for start in range(4)]


def mirror(code: str) -> str:
    """How the badge reads in a mirrored picture."""
    return code[1] + code[0] + code[3] + code[2]


def distance(first: str, second: str) -> int:
    """The fewest tiles in which two badges differ, however they are turned."""
    return min(sum(a != b for a, b in zip(first, turned, strict=True)) for turned in turns(second))


def fault(code: str) -> str | None:
    """Why `code` is no legal badge, or None if it is one."""
    if len(code) != 4:
        return f"a badge has four tiles, not {len(code)}: write it like RYBW"
    for letter in code:
        if letter not in COLOUR_NAMES:
            return f"{letter!r} is no badge colour: use R, Y, G, B, W, K (black) or O"
    for letter, neighbour in zip(code, turns(code)[1], strict=True):
        if letter == neighbour:
            return f"two {COLOUR_NAMES[letter]} tiles share an edge: change one of them"
    if code == turns(code)[2]:
        return "it looks the same from the front and the back: change one tile"
    return None


def warnings(codes: Iterable[str]) -> list[str]:
    """What is weak about a set of badges, one sentence each. Illegal codes are left to `fault`."""
    legal = [code for code in codes if fault(code) is None]
    found = []
    for first, second in itertools.combinations(legal, 2):
        apart = distance(first, second)
        if apart == 0:
            found.append(f"{first} and {second} are the same badge, so neither can be found: change one")
        elif apart < SAFE_DISTANCE:
            found.append(f"{first} and {second} differ in one tile and may be mixed up: change another tile")
    if len(legal) > 1 and not any(_shows_mirror(code, legal) for code in legal):
        found.append("a mirrored camera would go unnoticed: give one badge four different colours")
    return found


def suggest(count: int, taken: Iterable[str] = (), tiles: Mapping[str, int] | None = None) -> list[str]:
    """Up to `count` more badges that are safe beside `taken`; fewer when no more can be built.

    `tiles` says how many of each colour letter the family owns, those in `taken` included.
    """
    built = [code for code in taken if fault(code) is None]
    stock = Counter(dict.fromkeys(COLOUR_NAMES, 4 * (count + len(built))) if tiles is None else tiles)
    stock.subtract("".join(built))
    best: list[str] = []
    for colours in ("RYGBWK", "RYGBWKO"):
        for order in _orders([colour for colour in colours if stock[colour] > 0], stock):
            chosen = _pack(order, built, stock.copy(), count)
            if len(chosen) > len(best):
                best = chosen
            if len(best) >= count:
                return best
    return best


def _shows_mirror(code: str, codes: Sequence[str]) -> bool:
    return all(distance(mirror(code), other) > 0 for other in codes)


def _orders(colours: Sequence[str], stock: Counter[str]) -> Iterator[list[str]]:
    """Orders in which to try the badges: the sturdiest sets first, then those that pack tighter."""
    every = ("".join(code) for code in itertools.product(colours, repeat=4))
    badges = [code for code in every if fault(code) is None]
    seeded = random.Random(0)
    mixed = seeded.sample(badges, len(badges))
    # Of a four-colour badge and its mirror image, only one is on offer at first.
    yield sorted(mixed, key=lambda code: ("O" in code, min(turns(code)) >= min(turns(mirror(code)))))
    yield sorted(mixed, key=lambda code: ("O" in code, -sum(stock[letter] for letter in code)))
    yield sorted(badges, key=lambda code: "O" in code)
    yield badges
    for _ in range(SHUFFLES):
        mixed = seeded.sample(badges, len(badges))
        yield sorted(mixed, key=lambda code: ("O" in code, len(set(code))))


def _pack(order: Sequence[str], built: Sequence[str], stock: Counter[str], count: int) -> list[str]:
    """Two badges are too close exactly when they share a run of three tiles."""
    used = {turned[:3] for code in built for turned in turns(code)}
    chosen: list[str] = []
    for code in order:
        if len(chosen) >= count:
            break
        if code[:3] in used:
            continue
        runs = {turned[:3] for turned in turns(code)}
        if used.isdisjoint(runs) and all(stock[letter] >= code.count(letter) for letter in code):
            chosen.append(code)
            used |= runs
            stock.subtract(code)
    return chosen
