"""One game in progress, and who may do what in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pydantic import JsonValue

from rules import gate
from rules.corrections import CORRECTIONS
from rules.games import GAMES
from rules.play import Command, Refusal, Roll
from rules.roster import Entry
from rules.state import State
from rules.table import Place, Wall
from server.convert import pose_of
from server.referee import consent, dice, questions
from server.referee.book import Book
from server.referee.cases import Case
from server.referee.consent import Actor, Forbidden
from server.referee.pieces import Pieces, same
from server.referee.questions import Asked, Say
from server.referee.records import Order, Request, Waiting
from server.referee.umpire import FINISH_THE_ROLL, Umpire
from server.wire import Act, Drag, Reply, Tap
from vision.things import Sighting


class Match:
    """Not thread-safe: the room holds a lock round it."""

    def __init__(self, book: Book, *, resumed: bool) -> None:
        self.book = book
        self.rule_set = GAMES[book.opening.state.game]
        self.umpire = Umpire(self.rule_set, book)
        self._was_off = resumed
        self._offered_walls: tuple[Wall, ...] | None = None
        self._write(None, lambda: None)

    @property
    def state(self) -> State:
        return self.book.log.state

    @property
    def roster(self) -> tuple[Entry, ...]:
        return self.book.opening.roster

    @property
    def notes(self) -> dict[str, JsonValue]:
        return self.book.opening.notes

    def _write(self, request: Act | Drag | Reply | Tap | None, work: Callable[[], None]) -> None:
        if request and self.book.has_served(request.id):
            return
        if isinstance(request, Act | Drag | Tap) and request.version != self.book.version:
            raise Refusal("stale", "Something has just changed. Have a look, and try again.")
        cases, memory = self.umpire.cases, self.book.memory
        try:
            with self.book.page(request.id if request else None):
                work()
                self.umpire.review()
        except BaseException:
            self.umpire.cases = cases
            if self.book.memory != memory:  # a refused roll changes what the moved pieces can mean
                self._write(None, lambda: None)
            raise

    # What the camera says

    def see(self, sightings: Iterable[Sighting]) -> None:
        badged = [entry.name for entry in self.roster if entry.badge]
        listed = {sighting.name: sighting for sighting in sightings if sighting.name in badged}
        hidden = {name: pose_of(at).place for name, at in listed.items() if not at.seen}
        known = {
            name: pose_of(listed[name]).place if name in listed else None
            for name in badged
            if name not in hidden
        }
        before, self.umpire.pieces = self.umpire.pieces, Pieces(known, hidden)

        def note_changes() -> None:
            memory = self.book.memory
            if self._was_off:
                astray = self.umpire.pieces.astray(self.rule_set, self.state)
                memory.suspect = {n: at for n, at in astray.items() if at and self.state.units[n].pose}
            for name, place in (before.known | before.hidden).items():
                if known.get(name) and not same(known[name], place):
                    self._drop_plans_for(name)

        self._write(None, note_changes)
        self._was_off = False

    def _drop_plans_for(self, name: str) -> None:
        """The piece has moved again, so what was about to be done with it is out of date."""
        memory = self.book.memory
        memory.dragged.pop(name, None)
        memory.requests = [r for r in memory.requests if not (r.order and name in r.order.pieces)]
        if memory.waiting and name in memory.waiting.order.pieces:
            memory.waiting = None

    def offer_walls(self, walls: Iterable[Wall] | None) -> None:
        """Walls that still stand keep what players have said of them: doors, arches, roofs."""
        standing: dict[object, list[Wall]] = {}
        for wall in self.state.table.walls:
            standing.setdefault((wall.footprint_mm, wall.height_mm), []).append(wall)
        offered: list[Wall] = []
        for number, wall in enumerate(walls or (), 1):
            new = wall.model_copy(update={"id": f"wall-{self.book.version}-{number}"})
            offered += [
                w for w in standing.get((wall.footprint_mm, wall.height_mm), [new]) if w not in offered
            ]
        is_news = walls is not None and set(offered) != set(self.state.table.walls)
        self._offered_walls = tuple(offered) if is_news else None

    # What players say

    def order_for(self, actor: Actor, command: Command, team: str | None = None) -> Order:
        gate.check_names(self.state, command)
        own = [t for t in self.state.teams if t in actor.teams]
        if command.action in CORRECTIONS:
            return Order(command=command, team=own[0] if own and not actor.host else None, by=actor.name)
        acting = gate.acting_teams(self.state)
        if team is None and (unit := command.unit or next(iter(command.moves), None)):
            team = self.state.units[unit].team
            if own and team not in own and self.rule_set.is_open_to_all(self.state, command):
                team = own[0]
        team = team or next((t for t in acting if t in own), acting[0] if actor.host or not own else own[0])
        if team not in self.state.teams:
            raise Refusal("no-such-team", f'There is no team called "{team}".')
        return Order(command=command, team=team, by=actor.name)

    def act(self, actor: Actor, act: Act, *, overruled: bool = False) -> None:
        def work() -> None:
            command = act.command
            order = self.order_for(actor, command, act.team).model_copy(update={"overruled": overruled})
            if command.action == "rebuild" and not actor.host:
                raise Forbidden("Only the host can change the scenery.")
            actor.must_command(order.team)
            if command.target and any(case.unit == command.unit and case.place for case in self.umpire.cases):
                raise Refusal("move-open", f"First finish {command.unit}'s move, or put it back.")
            if consent.needs_consent(self.umpire, actor, order):
                consent.ask(self.umpire, actor, order)
            else:
                self.umpire.carry_out(order)

        self._write(act, work)

    def drag(self, actor: Actor, drag: Drag) -> None:
        self._write(drag, lambda: self._drop(actor, drag.unit, drag.to))

    def _drop(self, actor: Actor, name: str, place: Place) -> None:
        gate.check_names(self.state, Command(action="", unit=name))
        unit, memory = self.state.units[name], self.book.memory
        actor.must_command(unit.team)
        if self.state.winners is not None and name not in memory.provisional:
            raise Refusal("game-over", "The game is over.")
        self._drop_plans_for(name)
        if name in memory.provisional or not self.rule_set.is_in_place(self.state, unit, place):
            memory.dragged[name] = place

    def done(self, actor: Actor, tap: Tap) -> None:
        def work() -> None:
            if self.book.memory.provisional:
                actor.must_command(self.book.log.standing[-1].outcome.team)
                self.book.memory.provisional = {}

        self._write(tap, work)

    def undo(self, actor: Actor, tap: Tap) -> None:
        """What is still in the player's hand goes back first: an order that waits for its die, or a drag."""

        def work() -> None:
            memory, units = self.book.memory, self.state.units
            dragged = [name for name in memory.dragged if actor.host or units[name].team in actor.teams]
            if memory.waiting:
                actor.must_command(memory.waiting.order.team)
                if memory.waiting.has_begun and not actor.host:
                    raise Refusal("roll-open", FINISH_THE_ROLL)
                memory.waiting = None
            elif dragged:
                del memory.dragged[dragged[-1]]
            elif not self.book.log.standing:
                raise Refusal("nothing-to-undo", "There is nothing to undo.")
            elif consent.may_undo_alone(self.umpire, actor):
                self.umpire.undo(actor.name)
            else:
                consent.ask(self.umpire, actor, None)

        self._write(tap, work)

    # Questions

    def asked(self) -> list[Asked]:
        memory, version = self.book.memory, self.book.version
        asked = [questions.ask_approval(request) for request in memory.requests]
        in_hand = {name for request in memory.requests if request.order for name in request.order.pieces}
        if memory.waiting:
            asked.append(questions.ask_roll(memory.waiting, version, len(memory.held)))
        for case in () if memory.waiting else self.umpire.cases:
            if case.unit not in in_hand:
                asked.append(questions.ask_case(case, self.state, version, self.book.opening.real_dice))
        if self._offered_walls is not None:
            asked.append(questions.ask_walls(self._offered_walls))
        return asked

    def answer(self, actor: Actor, reply: Reply) -> None:
        self._write(reply, lambda: self._answer(actor, reply))

    def _answer(self, actor: Actor, reply: Reply) -> None:
        asked = next((asked for asked in self.asked() if asked.question.id == reply.question), None)
        if asked is None:
            raise Refusal("stale", "That has been settled already.")
        question, about = asked.question, asked.about
        if not actor.host and not set(question.teams) & set(actor.teams):
            raise Forbidden(f"That is for {' or '.join(question.teams) or 'the host'} to answer.")
        faces = [str(face) for face in range(1, (question.die_sides or 0) + 1)]
        if reply.answer not in [*faces, *(answer.id for answer in question.answers)]:
            raise Refusal("no-such-answer", "That is not one of the answers.")
        if (needs := asked.needs) and reply.answer in (*faces, Say.ROLL):
            face = dice.throw(needs.sides) if reply.answer == Say.ROLL else int(reply.answer)
            self.book.memory.held.append(Roll(team=needs.team, sides=needs.sides, face=face, why=needs.why))
            if question.unit:
                self.book.memory.promised[question.unit] = needs.why
        match about:
            case Case():
                self._settle_case(actor, about, reply)
            case Request():
                consent.settle(self.umpire, actor, about, reply.answer == Say.YES)
            case Waiting():
                self._settle_roll(about, reply.answer != Say.NO)
            case None:
                self._settle_walls(actor, reply.answer == Say.YES)

    def _settle_case(self, actor: Actor, case: Case, reply: Reply) -> None:
        memory = self.book.memory
        if reply.answer == Say.PUT_BACK:
            if memory.dragged.pop(case.unit, None) is None:
                memory.excused[case.unit] = case.place
        elif reply.answer == Say.LIFTED:
            memory.let_be.append(case.unit)
        elif reply.answer == Say.TAP:
            if reply.at is None:
                raise Refusal("no-place", f"Tap the table where {case.unit} went.")
            self._drop(actor, case.unit, reply.at)
            memory.let_be.append(case.unit)
        elif reply.answer == Say.OVERRULE and case.overrule:
            consent.ask(self.umpire, actor, case.overrule.model_copy(update={"by": actor.name}))
        elif reply.answer.startswith("option-"):
            chosen = list(case.legal.values())[int(reply.answer.removeprefix("option-"))]
            self._attempt(chosen.order.model_copy(update={"by": actor.name}))

    def _attempt(self, order: Order) -> None:
        """Where the roll sinks a moved piece's order, its case says so: that is no error of the answer."""
        try:
            self.umpire.carry_out(order)
        except Refusal:
            if not order.pieces:
                raise

    def _settle_roll(self, waiting: Waiting, goes_on: bool) -> None:
        self.book.memory.waiting = None
        if goes_on:
            self._attempt(waiting.order)

    def _settle_walls(self, actor: Actor, agreed: bool) -> None:
        if agreed:
            table = self.state.table.model_copy(update={"walls": self._offered_walls})
            command = Command(action="rebuild", values={"table": table.model_dump(mode="json")})
            self.umpire.carry_out(Order(command=command, team=None, by=actor.name))
        self._offered_walls = None
