"""Dice with a memory, so that no refusal, second thought or undo ever grants a fresh roll."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection

from rules.forms import Ask
from rules.play import NeedsRoll, Roll

Fresh = Callable[[int], int]  # sides to a face

CORRECT_ROLL = "correct-roll"  # the referee's own action, for a real die that was tapped in wrongly

_chance = random.SystemRandom()


def throw(sides: int) -> int:
    return _chance.randint(1, sides)


class Cup:
    """Gives out held rolls first. Without `fresh`, a roll that is not held is asked for."""

    def __init__(self, held: list[Roll], promised: Collection[str], fresh: Fresh | None) -> None:
        self._promised = promised
        self.left = list(held)
        self.reused: list[Roll] = []
        self.thrown: list[Roll] = []
        self._fresh = fresh

    def __call__(self, team: str, sides: int, why: str) -> int:
        alike = [roll for roll in self.left if (roll.team, roll.sides) == (team, sides)]
        alike = [roll for roll in alike if roll.why == why or roll.why not in self._promised]
        if alike:
            roll = next((roll for roll in alike if roll.why == why), alike[0])
            self.left.remove(roll)
            self.reused.append(roll)
            return roll.face
        if self._fresh is None:
            raise NeedsRoll(team, sides, why)
        self.thrown.append(Roll(team=team, sides=sides, face=self._fresh(sides), why=why))
        return self.thrown[-1].face


def face_ask(roll: Roll) -> Ask:
    return Ask(
        key="face",
        label="What did the die show?",
        type="whole",
        default=roll.face,
        minimum=1,
        maximum=roll.sides,
    )
