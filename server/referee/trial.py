"""Trying an order without carrying it out."""

from __future__ import annotations

from dataclasses import dataclass

from rules import gate
from rules.log import Log
from rules.play import Dice, NeedsRoll, Play, Refusal
from rules.ruleset import RuleSet
from server.referee.dice import Cup, Fresh
from server.referee.records import Memory, Order

MAX_IMAGINED_ROLLS = 8  # in a game where a six earns another roll, imagined sixes would never end


@dataclass(frozen=True)
class Trial:
    order: Order
    refusal: Refusal | None = None
    needs: NeedsRoll | None = None


@dataclass(frozen=True)
class Position:
    """All that decides what an order would do."""

    rule_set: RuleSet
    log: Log
    memory: Memory

    def cup(self, order: Order, fresh: Fresh | None) -> Cup:
        """An adjusted move keeps its roll."""
        given_back = self.log.standing[-1].outcome.rolls if order.replaces else ()
        return Cup([*given_back, *self.memory.held], self.memory.promised.values(), fresh)

    def play(self, order: Order, dice: Dice) -> Play:
        state = self.log.state_before_last if order.replaces else self.log.state
        return gate.play(
            self.rule_set, state, order.team or state.teams[0], order.command, dice, order.overruled
        )

    def trial(self, order: Order) -> Trial:
        """Where a roll is missing, the order is refused only if neither end of the die would save it."""
        cup = self.cup(order, None)
        try:
            self.play(order, cup)
        except Refusal as refusal:
            return Trial(order, with_rolls(refusal, cup))
        except NeedsRoll as needs:
            highest = self._refusal(order, lambda sides: sides)
            hopeless = highest and self._refusal(order, lambda sides: 1)
            return Trial(order, highest if hopeless else None, needs)
        return Trial(order)

    def _refusal(self, order: Order, imagined: Fresh) -> Refusal | None:
        cup = self.cup(order, imagined)

        def dice(team: str, sides: int, why: str) -> int:
            if len(cup.thrown) >= MAX_IMAGINED_ROLLS:
                raise NeedsRoll(team, sides, why)
            return cup(team, sides, why)

        try:
            self.play(order, dice)
        except Refusal as refusal:
            return refusal
        except NeedsRoll:
            pass
        return None


def with_rolls(refusal: Refusal, cup: Cup) -> Refusal:
    """A refused roll is in no log line, so the refusal tells it."""
    faces = " and ".join(str(roll.face) for roll in cup.reused + cup.thrown)
    if not faces:
        return refusal
    return Refusal(refusal.name, f"{refusal.words} You rolled {faces}.", may_overrule=refusal.may_overrule)
