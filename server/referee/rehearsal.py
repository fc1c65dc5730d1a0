"""Puts a request into words by carrying it out on a copy, with the worst dice and with the best."""

from __future__ import annotations

import hashlib

from rules.corrections import CORRECTIONS
from rules.display import Shape
from rules.log import Change, changes_between
from rules.play import NeedsRoll, Refusal
from rules.ruleset import RuleSet
from rules.state import State
from rules.words import listed, turn_of
from server.referee.consequences import consequences, movements
from server.referee.dice import Thrower
from server.referee.orders import CORRECT_ROLL, GO_BACK, Order
from server.referee.real_dice import roll_correction
from server.referee.referee import Referee
from server.referee.stored import ConsentRequest
from server.referee.trial import highest, lowest

SECRET = "What comes of it is secret until it is done."
ROUTE_STYLES = ("path", "sight", "blocked", "blast", "blame")  # of an overlay: the action, not the choices


def digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def rehearsed(referee: Referee, request: ConsentRequest) -> ConsentRequest:
    """With its words, consequences, shapes and basis. Raises Refusal for what could not be done."""
    order, rule_set = request.order, referee.rule_set
    best, worst = _ends(referee, order)
    before, *ends = (rule_set.without_secrets(each.state) for each in (referee, best, worst))
    at_best, at_worst = (consequences(rule_set, before, after) for after in ends)
    details = [f"The referee says: {reason}" for reason in _reasons_overruled(referee, order)]
    details += [line for line in at_best if line in at_worst]
    details += [f"With high dice: {line}" for line in at_best if line not in at_worst]
    details += [f"With low dice: {line}" for line in at_worst if line not in at_best]
    words, basis = _asks_to(referee, best, order), _basis(referee, order, best.state, worst.state)
    shapes = _route(referee, order) or movements(rule_set, before, ends[0])
    if order and any(
        _secrets(rule_set, each.state) != _secrets(rule_set, referee.state) for each in (best, worst)
    ):
        words, details, shapes = _asks_for(order), [SECRET], []  # or asking would be a way to peek
    return request.model_copy(
        update={"words": words, "details": tuple(details), "shapes": tuple(shapes), "basis": basis}
    )


def _secrets(rule_set: RuleSet, state: State) -> tuple[Change, ...]:
    shown = rule_set.without_secrets(state)
    return () if shown is state else changes_between(shown, state)


def _ends(referee: Referee, order: Order | None) -> tuple[Referee, Referee]:
    def end(thrower: Thrower) -> Referee | Refusal:
        twin = referee.rehearsal(thrower)
        try:
            if order:
                twin.carry_out(order)
            elif twin.record.log.standing:
                twin.undo("")
            else:
                raise Refusal("nothing-to-undo", "There is nothing to undo.")
        except Refusal as refusal:
            return refusal
        return twin

    ends = [end(highest()), end(lowest())]
    possible = [each for each in ends if isinstance(each, Referee)]
    if isinstance(ends[0], Refusal) and not possible:
        raise ends[0]
    return possible[0], possible[-1]


def _basis(referee: Referee, order: Order | None, *ends: State) -> str:
    """A correction may outlast other moves. An undo, an overrule or a die is about one moment."""
    state = referee.state
    if order and order.command.action == CORRECT_ROLL:
        return digest(referee.record.version, roll_correction(referee.record, order))
    if order is None or order.overruled or order.command.action == GO_BACK:
        return digest(referee.record.version)
    changes = [changes_between(state, end) for end in ends]
    reverse = [changes_between(end, state) for end in ends]  # these hold the values that would be replaced
    is_about_turn = any(change.path[0] == "turn" for change in changes[0]) or not changes[0]
    return digest(changes, reverse, is_about_turn and (state.turn.team, state.turn.number))


def _reasons_overruled(referee: Referee, order: Order | None) -> list[str]:
    if order is None or not order.overruled or order.command.action in (CORRECT_ROLL, GO_BACK):
        return []
    position = referee.position
    try:
        return position.play(order, position.roller(order, highest())).overruled_reasons
    except (Refusal, NeedsRoll):
        return []


def _asks_to(referee: Referee, done: Referee, order: Order | None) -> str:
    """Ends the sentence "Sam asks to..."."""
    if order is None:
        log, left = referee.record.log, len(done.record.log.standing)
        last = log.outcome(log.standing[left])
        since = " and all that the computer has done since" if len(log.standing) - left > 1 else ""
        said = " ".join(call.words for call in last.calls if call.sound != "turn")
        return (f"undo “{said}”" if said else f"undo the end of {turn_of(last.team)}") + since
    command, parent = order.command, referee.record.opening.parent
    if command.action == CORRECT_ROLL:
        correction = roll_correction(referee.record, order)
        return f"change the roll {correction.was.why} from {correction.was.face} to {correction.now.face}"
    if command.action == GO_BACK and parent:
        return f"stop here: “{parent.way_back}”"
    if command.action == "place":
        return f"{'move' if command.to else 'take off'} {command.unit} at no cost"
    if order.overruled and command.action not in CORRECTIONS:
        return _asks_for(order)
    has_happened = done.record.version > referee.record.version
    said = " ".join(call.words for call in done.record.log.last.calls) if has_happened else ""
    return f"make this so: “{said}”" if said else "change nothing"


def _asks_for(order: Order) -> str:
    whose = f"{listed(order.units)}'s" if order.units else "the"
    aimed = f" at {order.command.target}" if order.command.target else ""
    action = f"{whose} “{order.command.action.replace('-', ' ')}”{aimed}"
    return f"overrule the referee on {action}" if order.overruled else f"go ahead with {action}"


def _route(referee: Referee, order: Order | None) -> list[Shape]:
    """The path or the line of fire, as the rules draw it."""
    if order is None or order.command.action in (*CORRECTIONS, CORRECT_ROLL, GO_BACK):
        return []
    if not (order.command.to or order.command.target):
        return []
    overlay = referee.rule_set.overlay(referee.position.state_for(order), order.command)
    return [shape for shape in overlay.shapes if shape.style in ROUTE_STYLES]
