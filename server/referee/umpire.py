"""Carries out orders, and keeps the game and the real pieces in step."""

from __future__ import annotations

from rules.answers import checked
from rules.corrections import CORRECTIONS
from rules.log import Outcome, Undo, outcome_of
from rules.play import Call, NeedsRoll, Refusal, Roll
from rules.ruleset import RuleSet
from rules.state import State
from server.referee import dice
from server.referee.book import Book
from server.referee.cases import REFEREE, Case, find_cases
from server.referee.pieces import Pieces
from server.referee.records import Order, Waiting
from server.referee.trial import Position, with_rolls

FINISH_THE_ROLL = "Finish the roll first."


class Umpire:
    """Every method writes to the book, and so is called inside one of its pages."""

    def __init__(self, rule_set: RuleSet, book: Book) -> None:
        self.rule_set, self.book = rule_set, book
        self.pieces = Pieces()
        self.cases: list[Case] = []

    @property
    def position(self) -> Position:
        return Position(self.rule_set, self.book.log, self.book.memory)

    def carry_out(self, order: Order) -> None:
        """With real dice, the order may be left waiting for a roll."""
        book, memory = self.book, self.book.memory
        if memory.waiting:
            raise Refusal("roll-open", FINISH_THE_ROLL)
        if order.command.action == dice.CORRECT_ROLL:
            return self._correct_roll(order)
        cup = self.position.cup(order, None if book.opening.real_dice else dice.throw)
        try:
            play = self.position.play(order, cup)
        except NeedsRoll as needs:
            has_begun = bool(cup.reused)
            memory.waiting = Waiting(
                order=order, team=needs.team, sides=needs.sides, why=needs.why, has_begun=has_begun
            )
            return None
        except Refusal as refusal:
            memory.held += cup.thrown
            memory.promised |= {name: roll.why for name in order.pieces for roll in cup.thrown}
            raise with_rolls(refusal, cup) from refusal
        before = book.log.state
        if order.replaces:
            book.log = book.log.then(Undo(by=order.by))
        start = book.log.state
        book.log = book.log.then(outcome_of(start, play, order.command, order.by, order.team))
        memory.held = cup.left
        self._after_change(before)
        return self._note_move(order, start)

    def corrected_roll(self, order: Order) -> tuple[Roll, Roll]:
        """The team's next held roll, as it is and as the order would have it."""
        was = next((roll for roll in self.book.memory.held if roll.team == order.team), None)
        if was is None or not self.book.opening.real_dice:
            raise Refusal("no-roll", "Only a real die can be corrected. Undo its action first.")
        return was, was.model_copy(update=checked([dice.face_ask(was)], order.command.values, "The roll"))

    def _correct_roll(self, order: Order) -> None:
        book, (was, now) = self.book, self.corrected_roll(order)
        book.memory.held[book.memory.held.index(was)] = now
        call = Call(words=f"The roll of {was.face} is corrected to {now.face}.")
        book.log = book.log.then(
            Outcome(by=order.by, team=None, command=order.command, calls=(call,), rolls=(), changes=())
        )
        self._after_change(book.log.state)

    def _note_move(self, order: Order, start: State) -> None:
        command, memory, now = order.command, self.book.memory, self.book.log.state
        named = [*order.pieces, *command.moves, *([command.unit] if command.unit and command.to else [])]
        for name in dict.fromkeys(named):
            unit, seen = now.units[name], self.pieces.known.get(name)
            memory.dragged.pop(name, None)
            if seen is None and name in self.pieces.known:
                memory.let_be.append(name)
            has_moved = unit.pose not in (None, start.units[name].pose) and not unit.inside
            if has_moved and command.action not in CORRECTIONS:
                memory.provisional[name] = seen
        # Whatever an order leaves out of place must not be read as that order all over again.
        astray = self.pieces.astray(self.rule_set, now)
        memory.excused |= {name: astray[name] for name in order.pieces if name in astray}

    def undo(self, by: str) -> None:
        book, before = self.book, self.book.log.state
        last = book.log.standing[-1].outcome
        said = " ".join(call.words for call in last.calls if call.sound != "turn") or "the end of the turn."
        book.log = book.log.then(Undo(by=by, calls=(Call(words=f"Undone: {said}"),)))
        book.memory.held = [*last.rolls, *book.memory.held]
        book.memory.let_be = [name for name in book.memory.let_be if name != last.command.unit]
        book.memory.dragged = {}
        self._after_change(before)

    def _after_change(self, before: State) -> None:
        memory, now = self.book.memory, self.book.log.state
        memory.provisional, memory.waiting = {}, None
        # A correction is still meant after the next move; an undo or an overrule is not.
        memory.requests = [r for r in memory.requests if r.order and not r.order.overruled]
        if now.turn.team != before.turn.team:
            memory.dragged = {}
        self.pieces.excuse(self.rule_set, before, now, memory)

    def review(self) -> None:
        """Takes every move that has one plain reading; the other cases are left to be asked about."""
        for _ in range(2 * len(self.book.log.state.units) + 1):
            self.pieces.forget_settled(self.rule_set, self.book.log.state, self.book.memory)
            self.cases = find_cases(self.position, self.pieces)
            plain = next((case for case in self.cases if case.takes_back or case.plain_order), None)
            if plain is None or self.book.memory.waiting:
                return
            if plain.plain_order:
                self.carry_out(plain.plain_order)
            else:
                self.undo(REFEREE)
