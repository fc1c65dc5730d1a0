"""Carries out orders, and keeps the game and the real pieces in step."""

from __future__ import annotations

import copy
from collections.abc import Callable
from contextlib import suppress

from rules.corrections import CORRECTIONS
from rules.log import Line, Outcome, Undo, outcome_of
from rules.play import Call, Command, NeedsRoll, Refusal, Roll
from rules.ruleset import RuleSet, SideGame
from rules.state import State
from server.referee import dice
from server.referee.cases import Case, find_cases
from server.referee.dice import AwaitedRoll, Claim, Roller, Thrower, held_as
from server.referee.orders import CORRECT_ROLL, GO_BACK, REFEREE, Order, units_of
from server.referee.pieces import Places, SeenPieces
from server.referee.real_dice import RollCorrection, roll_correction
from server.referee.record import UNREADABLE, GameRecord, not_storable
from server.referee.sequence import in_sequence
from server.referee.trial import Position, with_rolls

FINISH_THE_ROLL = "Finish the roll first."


class Referee:
    """Every method changes the record, and so is called inside one of its transactions."""

    def __init__(self, rule_set: RuleSet, record: GameRecord) -> None:
        self.rule_set, self.record = rule_set, record
        self.seen = SeenPieces(dict(record.pending.pieces.snapped))
        self.cases: list[Case] = []
        self.thrower: Thrower = self._throw_unless_real
        # For the room to act on: a side game that was called for, or the way back from this one.
        self.side_game: tuple[SideGame, Order] | None = None
        self.goes_back = False

    def rehearsal(self, thrower: Thrower) -> Referee:
        """A copy on which orders change nothing that is kept."""
        record = copy.copy(self.record)
        record.pending = record.pending.model_copy(deep=True)
        record.pending.dice.awaited = None
        twin = Referee(self.rule_set, record)
        twin.seen, twin.thrower = self.seen, thrower
        return twin

    @property
    def state(self) -> State:
        return self.record.log.state

    @property
    def position(self) -> Position:
        return Position(self.rule_set, self.record.log, self.record.pending.dice.held)

    @property
    def astray(self) -> Places:
        return self.seen.astray(self.rule_set, self.state)

    def _throw_unless_real(self, team: str, sides: int) -> int | None:
        return None if self.record.rolls_real_dice(team) else dice.throw(sides)

    def _is_computers(self, team: str | None) -> bool:
        return team in self.record.pending.computers

    def announce(self, call: Call, team: str | None = None, *rolls: Roll) -> None:
        self.record.pending.announce(self.record.version, call, team, *rolls)

    def _write(self, line: Line) -> None:
        try:
            self.record.log = self.record.log.then(line)
        except UNREADABLE as error:
            raise not_storable() from error

    def carry_out(self, order: Order) -> None:
        """With real dice, the order may be left waiting for a roll."""
        if order.command.action == CORRECT_ROLL:
            return self._correct_roll(order, roll_correction(self.record, order))
        if order.command.action == GO_BACK:
            if self.record.opening.parent is None:
                raise Refusal("no-side-game", "There is no game to go back to.")
            self.goes_back = True
            return None
        if self.record.pending.dice.awaited:
            raise Refusal("roll-open", FINISH_THE_ROLL)
        return self._play(order)

    def _play(self, order: Order) -> None:
        position, open_dice = self.position, self.record.pending.dice
        roller = position.roller(order, self.thrower)
        try:
            play = position.play(order, roller)
        except NeedsRoll as needs:
            self._hold(order, roller, "spare")
            open_dice.awaited = AwaitedRoll(
                order=order, team=needs.team, sides=needs.sides, why=needs.why, has_begun=bool(roller.rolls)
            )
            return
        except Refusal as refusal:
            owes = position.roll_before(order)
            self._hold(order, roller, "reserved" if order.pieces or owes else "spare", owes)
            raise with_rolls(refusal, roller) from refusal
        before, start = self.state, position.state_for(order)
        if order.replaces:
            self._write(Undo(by=order.by))
        self._write(outcome_of(start, play, order.command, order.by, order.team))
        open_dice.held = roller.left
        self._after_change(before)
        self._note_move(order, start)
        is_correction = order.command.action in CORRECTIONS
        if not is_correction and (side := self.rule_set.side_game(start, order.command)):
            self.side_game = side, order

    def _hold(self, order: Order, roller: Roller, claim: Claim, owes: Command | None = None) -> None:
        """Keeps the dice of an order that was not carried out."""
        open_dice = self.record.pending.dice
        if order.replaces:  # the move that it would have replaced still has its rolls, and has paid
            open_dice.held += held_as(claim, roller.thrown, order.units)
        else:
            open_dice.held = held_as(claim, roller.rolls, order.units, owes) + roller.left

    def _correct_roll(self, order: Order, correction: RollCorrection) -> None:
        """A roll that was spent is spent again: its action is done over."""
        open_dice, before = self.record.pending.dice, self.state
        again = open_dice.awaited.order if open_dice.awaited else None
        if correction.is_spent:
            last = self.record.log.last
            again = Order(command=last.command, team=last.team, by=last.by, overruled=last.overruled)
            self._write(Undo(by=order.by))
            open_dice.held = held_as("spare", last.rolls, again.units) + open_dice.held
        held = open_dice.held[correction.index]
        open_dice.held[correction.index] = held.model_copy(update={"roll": correction.now})
        open_dice.last_read = None
        call = Call(words=f"The roll of {correction.was.face} is corrected to {correction.now.face}.")
        self._write(
            Outcome(by=order.by, team=None, command=order.command, calls=(call,), rolls=(), changes=())
        )
        self._after_change(before)
        if again:
            try:
                self._play(again)
            except Refusal as refusal:
                self.announce(Call(words=refusal.words, sound="no", unit=again.command.unit), again.team)

    def _note_move(self, order: Order, start: State) -> None:
        command, statuses = order.command, self.record.pending.pieces
        named = [*order.pieces, *command.moves, *([command.unit] if command.unit and command.to else [])]
        for name in dict.fromkeys(named):
            unit, seen = self.state.units[name], self.seen.known.get(name)
            statuses.dragged.pop(name, None)
            if seen is None and name in self.seen.known:
                statuses.out_of_sight.append(name)
            has_moved = unit.pose not in (None, start.units[name].pose) and not unit.inside
            if has_moved and command.action not in CORRECTIONS and not self._is_computers(unit.team):
                statuses.provisional[name] = seen
        # Whatever an order leaves out of place must not be read as that order all over again.
        statuses.misplaced |= {name: place for name, place in self.astray.items() if name in order.pieces}

    def undo(self, by: str, claim: Claim = "spare") -> None:
        """`claim` is what becomes of the rolls.

        The computer would only play its actions again, so they go together with the one before them.
        """
        while len(self.record.log.standing) > 1 and self._is_computers(self.record.log.last.team):
            self._undo_one(by, "spare")
        self._undo_one(by, claim)

    def _undo_one(self, by: str, claim: Claim) -> None:
        pending, before, last = self.record.pending, self.state, self.record.log.last
        said = " ".join(call.words for call in last.calls if call.sound != "turn") or "the end of the turn."
        self._write(Undo(by=by, calls=(Call(words=f"Undone: {said}"),)))
        self._after_change(before)
        owes = self.position.roll_before(Order(command=last.command, team=last.team, by=by))
        given_back = held_as(claim, last.rolls, units_of(last.command), owes if claim == "reserved" else None)
        pending.dice.held = given_back + pending.dice.held
        pending.pieces.out_of_sight = [n for n in pending.pieces.out_of_sight if n != last.command.unit]
        pending.pieces.dragged = {}
        # Or the piece, which lies where it did, would be read as the same action again.
        pending.pieces.misplaced |= {n: at for n, at in self.astray.items() if n in units_of(last.command)}

    def _after_change(self, before: State) -> None:
        pending, now = self.record.pending, self.state
        pending.pieces.provisional, pending.dice.awaited, pending.dice.unsure = {}, None, ()
        if now.turn.team != before.turn.team:
            pending.pieces.dragged = {}
            pending.dice.end_turn()
        pending.pieces.follow_game(self.seen, self.rule_set, before, now)

    def review(self, player_of: Callable[[str], str]) -> None:
        """Takes every move that has one plain reading; the other cases are left to be asked about."""
        for _ in range(3 * len(self.state.units) + 1):
            pending, astray = self.record.pending, self.astray
            pending.pieces.forget_settled(self.seen, astray, self.state)
            # The computer's pieces only ever follow its moves.
            units = self.state.units
            pending.pieces.misplaced |= {
                name: at
                for name, at in astray.items()
                if self._is_computers(units[name].team) and units[name].pose
            }
            if not pending.dice.awaited and self._charge_for_seen_roll(player_of):
                continue
            pending.dice.release(keep={*astray, *pending.pieces.dragged, *self.seen.hidden})
            self.cases = in_sequence(self.position, find_cases(self.position, self.seen, pending.pieces))
            if pending.dice.awaited or not self._settle_a_plain_case(player_of):
                return

    def _settle_a_plain_case(self, player_of: Callable[[str], str]) -> bool:
        for case in self.cases:
            if case.takes_back:
                self.undo(REFEREE, "reserved")
            elif case.is_deferred:
                continue
            elif order := case.plain_order:
                self.carry_out(
                    order.model_copy(update={"by": player_of(order.team)}) if order.team else order
                )
            elif case.refused and self._is_sunk_by_its_own_die(case):
                with suppress(Refusal):  # which leaves the roll owing
                    self.carry_out(case.refused.order)
            else:
                continue
            return True
        return False

    def _is_sunk_by_its_own_die(self, case: Case) -> bool:
        trial = case.refused
        if trial is None or trial.order.replaces or case.legal:
            return False
        is_fresh = any(held.claim in ("reserved", "thrown-first") and not held.owes for held in trial.sunk_by)
        return is_fresh and self.position.roll_before(trial.order) is not None

    def _charge_for_seen_roll(self, player_of: Callable[[str], str]) -> bool:
        """Once a walk's die is seen, its points are spent, whether or not the piece goes anywhere."""
        open_dice = self.record.pending.dice
        for index, held in enumerate(open_dice.held):
            if held.owes:
                open_dice.held[index] = held.model_copy(update={"owes": None, "claim": "taken-back"})
                team = held.roll.team
                order = Order(command=held.owes, team=team, by=player_of(team))
                if not self.position.trial(order).refusal:
                    self.carry_out(order)
                return True
        return False
