"""The referee's questions, and what each answer means."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from enum import StrEnum

from rules.play import NeedsRoll
from rules.state import State
from server.referee.cases import Case
from server.referee.records import Request, Waiting
from server.wire import Answer, Question


class Say(StrEnum):
    """The answers that are neither a reading, which is "option-N", nor a die's face."""

    ROLL = "roll"
    PUT_BACK = "put-back"
    OVERRULE = "overrule"
    LIFTED = "lifted"
    TAP = "tap"
    YES = "yes"
    NO = "no"


@dataclass(frozen=True)
class Asked:
    question: Question
    about: Case | Request | Waiting | None  # None is the offer of changed walls
    needs: NeedsRoll | None = None


def _id(*facts: object) -> str:
    """The same while the facts are, so that a late answer cannot land on a newer question."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def ask_case(case: Case, state: State, version: int, real_dice: bool) -> Asked:
    name, team = case.unit, state.units[case.unit].team
    options = [Answer(id=f"option-{n}", label=label) for n, label in enumerate(case.legal)]
    put_back = Answer(id=Say.PUT_BACK, label="Put it back")
    needs = None
    if case.place is None:
        tap = (
            [Answer(id=Say.TAP, label="Under a roof: tap where", needs_place=True)] if case.near_roof else []
        )
        words, answers = (
            f"Where did {name} go?",
            [*options, *tap, Answer(id=Say.LIFTED, label="Just picked up")],
        )
    elif case.complaint:
        words = case.complaint if name in case.complaint else f"{name}: {case.complaint}"
        overrule = [Answer(id=Say.OVERRULE, label="Overrule the referee")] if case.overrule else []
        answers = [*options, put_back, *overrule]
    elif len(case.legal) == 1 and (needs := next(iter(case.legal.values())).needs):
        words, answers = _roll_words(needs), [_roll_answer(real_dice), put_back]
    else:
        words, answers = f"What did {name} do?", [*options, put_back]
    question = Question(
        id=_id(version, name, case.place, words, answers),
        teams=(needs.team if needs else team,),
        words=words,
        answers=tuple(answers),
        unit=name,
        die_sides=needs.sides if needs and real_dice else None,
    )
    return Asked(question, case, needs)


def _roll_words(needs: NeedsRoll) -> str:
    return f"Roll a d{needs.sides} {needs.why}."


def _roll_answer(real_dice: bool) -> Answer:
    return Answer(id=Say.ROLL, label="Roll for me" if real_dice else "Roll the die")


def ask_roll(waiting: Waiting, version: int, rolls_held: int) -> Asked:
    needs = NeedsRoll(waiting.team, waiting.sides, waiting.why)
    question = Question(
        id=_id(version, waiting, rolls_held),
        teams=(waiting.team,),
        words=_roll_words(needs),
        answers=(_roll_answer(True), *([] if waiting.has_begun else [Answer(id=Say.NO, label="Cancel")])),
        unit=waiting.order.command.unit,
        die_sides=waiting.sides,
    )
    return Asked(question, waiting, needs)


def ask_approval(request: Request) -> Asked:
    question = Question(
        id=request.id,
        teams=request.approvers,
        words=f"{request.by} asks to {request.words}. Is that all right?",
        answers=(Answer(id=Say.YES, label="Yes"), Answer(id=Say.NO, label="No")),
        unit=request.order.command.unit if request.order else None,
    )
    return Asked(question, request)


def ask_walls(walls: object) -> Asked:
    question = Question(
        id=_id(walls),
        teams=(),
        words="The walls have changed. Play on with the new ones?",
        answers=(Answer(id=Say.YES, label="Use the new walls"), Answer(id=Say.NO, label="Keep the old ones")),
    )
    return Asked(question, None)
