"""A match as the pages are shown it."""

from __future__ import annotations

from itertools import pairwise

from rules import gate
from rules.corrections import CORRECTIONS
from rules.display import Counter, Offer
from rules.log import Log, Outcome
from rules.play import Command
from rules.state import State
from server.referee.dice import CORRECT_ROLL, face_ask
from server.referee.match import Match
from server.referee.records import Opening, Order
from server.referee.trial import Position
from server.wire import Event, GameView, Ghost, Look, Refused, Replay, Step

EVENTS_SHOWN = 12


def game_view(match: Match) -> GameView:
    state, rule_set, book = match.state, match.rule_set, match.book
    ghosts = match.umpire.pieces.ghosts(rule_set, state, book.memory)
    for case in match.umpire.cases:
        if case.place:
            words = case.complaint or f"{case.unit} came from here."
            ghosts[case.unit] = Ghost(
                unit=case.unit, words=words, belongs=state.units[case.unit].pose, seen=case.place
            )
    teams = state.teams if state.winners is None else []
    return GameView(
        id=book.number,
        version=book.version,
        state=state,
        offers={
            team: (*rule_set.offers(state, team, None), *_roll_corrections(match, team)) for team in teams
        },
        panel=tuple(rule_set.panel(state)),
        events=tuple(events(book.opening, book.log, EVENTS_SHOWN)),
        questions=tuple(asked.question for asked in match.asked()),
        ghosts=tuple(ghosts.values()),
        unseen=match.umpire.pieces.unseen(state),
        provisional=tuple(book.memory.provisional),
        can_undo=bool(book.log.standing or book.memory.waiting or book.memory.dragged),
    )


def _roll_corrections(match: Match, team: str) -> list[Offer]:
    held = [roll for roll in match.book.memory.held if roll.team == team and match.book.opening.real_dice]
    command = Command(action=CORRECT_ROLL)
    return [
        Offer(label=f"It wasn't a {roll.face}", icon="🎲", command=command, asks=(face_ask(roll),))
        for roll in held[:1]
    ]


def look(position: Position, order: Order) -> Look:
    state, rule_set, command = position.log.state, position.rule_set, order.command
    gate.check_names(state, command)
    unit = state.units.get(command.unit or "")
    refusal = position.trial(order).refusal if command.action else None
    is_correction = command.action in CORRECTIONS
    return Look(
        version=len(position.log.lines),
        overlay=rule_set.overlay(state, Command(action="", unit=command.unit) if is_correction else command),
        offers=tuple(rule_set.offers(state, unit.team, unit)) if unit and state.winners is None else (),
        refused=refusal
        and Refused(name=refusal.name, words=refusal.words, may_overrule=refusal.may_overrule),
    )


def _event(number: int, outcome: Outcome, undone: bool = False) -> Event:
    return Event(
        number=number,
        by=outcome.by,
        team=outcome.team,
        calls=outcome.calls,
        rolls=outcome.rolls,
        undone=undone,
    )


def events(opening: Opening, log: Log, most: int | None = None) -> list[Event]:
    """The latest, oldest first. A move that was adjusted shows only as it ended."""
    found: list[Event] = []
    undos_aloud: list[bool] = []
    for number in range(len(log.lines), 0, -1):
        line = log.lines[number - 1]
        if not isinstance(line, Outcome):
            undos_aloud.append(bool(line.calls))
            found += [Event(number=number, by=line.by, team=None, calls=line.calls)] if line.calls else []
        elif not undos_aloud:
            found.append(_event(number, line))
        elif undos_aloud.pop():
            found.append(_event(number, line, undone=True))
        if len(found) == most:
            return found[::-1]
    first = [Event(number=0, by="Referee", team=None, calls=opening.calls)] if opening.calls else []
    return first + found[::-1]


def replay(log: Log) -> Replay:
    steps = tuple(Step(event=_event(s.number, s.outcome), state=s.state) for s in log.standing)
    summary = [Counter(label="Turns", value=str(log.state.turn.number))]
    for team in log.state.teams:
        summary += _team_summary(log, team)
    return Replay(start=log.start, steps=steps, summary=tuple(summary))


def _team_summary(log: Log, team: str) -> list[Counter]:
    states: list[State] = [log.start, *(standing.state for standing in log.standing)]
    damage, knocked_out = 0.0, 0
    for (before, after), standing in zip(pairwise(states), log.standing, strict=True):
        if standing.outcome.team != team or standing.outcome.command.action in CORRECTIONS:
            continue
        for was in before.units.values():
            if was.team != team and (now := after.units.get(was.name)):
                damage += max(0, (was.health or 0) - (now.health or 0))
                knocked_out += was.alive and not now.alive
    own = [unit for unit in log.state.units.values() if unit.team == team]
    figures = {
        "Units left": f"{sum(unit.alive for unit in own)} of {len(own)}",
        "Enemies knocked out": str(knocked_out),
        "Damage dealt": f"{damage:g}" if damage else None,
    }
    return [Counter(label=label, value=value, team=team) for label, value in figures.items() if value]
