"""Who is asking, and what needs the yes of an opponent or the host."""

from __future__ import annotations

import secrets
from dataclasses import dataclass

from rules.corrections import CORRECTIONS
from rules.play import Refusal
from server.referee.dice import CORRECT_ROLL
from server.referee.records import Order, Request
from server.referee.umpire import Umpire

MAX_REQUESTS = 12


class Forbidden(Refusal):
    """The caller may not do this, whatever the state of the game."""

    def __init__(self, words: str) -> None:
        super().__init__("forbidden", words)


@dataclass(frozen=True)
class Actor:
    name: str
    teams: tuple[str, ...] = ()
    host: bool = False
    seat: str | None = None

    def must_command(self, team: str | None) -> None:
        if not self.host and team not in self.teams:
            raise Forbidden(
                f"That is for {team or 'the host'} to do." if self.teams else "Pick a team first."
            )


def needs_consent(umpire: Umpire, actor: Actor, order: Order) -> bool:
    command = order.command
    unit = umpire.book.log.state.units.get(command.unit or "")
    if command.action == "place" and unit and unit.alive and unit.pose is None and unit.team in actor.teams:
        return False  # a late arrival
    return order.overruled or command.action in (*CORRECTIONS, CORRECT_ROLL, *umpire.rule_set.by_consent)


def may_undo_alone(umpire: Umpire, actor: Actor) -> bool:
    """Only one's own action, within its own turn. An answer to a prompt may have shown a secret."""
    log = umpire.book.log
    last, before, now = log.standing[-1].outcome, log.state_before_last, log.state
    if last.team not in actor.teams or last.command.action in CORRECTIONS:
        return False
    is_same_turn = (before.turn.team, before.turn.number) == (now.turn.team, now.turn.number)
    return (is_same_turn or bool(umpire.book.memory.provisional)) and not (before.prompt and last.rolls)


def ask(umpire: Umpire, actor: Actor, order: Order | None) -> None:
    """For an order, or with None for an undo. The host needs nobody's yes."""
    if actor.host:
        return _grant(umpire, order, actor.name)
    teams, requests = umpire.book.log.state.teams, umpire.book.memory.requests
    own, others = [t for t in teams if t in actor.teams], [t for t in teams if t not in actor.teams]
    if not own:
        raise Forbidden("Pick a team first.")
    if any(request.order == order for request in requests):
        return None
    if len(requests) >= MAX_REQUESTS:
        raise Refusal("too-many-requests", "Wait for the others to answer first.")
    # On a phone that is passed round, the opponent answers on that same phone.
    request = Request(
        id=secrets.token_hex(8),
        by=actor.name,
        seat=actor.seat if others else None,
        approvers=tuple(others or own),
        words=_describe(umpire, order),
        order=order,
    )
    return requests.append(request)


def settle(umpire: Umpire, actor: Actor, request: Request, agreed: bool) -> None:
    if agreed and request.seat and request.seat == actor.seat and not actor.host:
        raise Forbidden("Somebody else must agree to that.")
    umpire.book.memory.requests.remove(request)
    if agreed:
        _grant(umpire, request.order, f"{request.by}, agreed by {actor.name}")


def _grant(umpire: Umpire, order: Order | None, by: str) -> None:
    if order:
        umpire.carry_out(order.model_copy(update={"by": by}))
    else:
        umpire.undo(by)


def _describe(umpire: Umpire, order: Order | None) -> str:
    """Ends the sentence "Sam asks to...". What could not be done is refused before anybody is asked."""
    if order is None:
        calls = umpire.book.log.standing[-1].outcome.calls
        return f"undo “{calls[0].words}”" if calls else "undo the last action"
    position, command = umpire.position, order.command
    if command.action == CORRECT_ROLL:
        was, now = umpire.corrected_roll(order)
        return f"change a mistyped roll of {was.face} to {now.face}"
    if refusal := position.trial(order).refusal:
        raise refusal
    if order.overruled:
        refusal = position.trial(order.model_copy(update={"overruled": False})).refusal
        return f"overrule “{refusal.words}”" if refusal else "overrule the referee"
    if command.action == "place":
        return f"{'move' if command.to else 'take off'} {command.unit} at no cost"
    calls = tuple(position.play(order, lambda team, sides, why: 1).calls)
    return f"make this so: “{calls[0].words}”" if calls else "change nothing"
