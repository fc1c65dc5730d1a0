"""A game's log and the referee's memory, and their safe keeping."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field, TypeAdapter

from rules.log import Line, Log
from rules.play import Refusal
from server.referee.records import Memory, Opening
from server.store import Store

LINE: TypeAdapter[Line] = TypeAdapter(Annotated[Line, Field(discriminator="kind")])


class Book:
    def __init__(self, store: Store, number: int) -> None:
        self._store, self.number = store, number
        opening, lines, memory = store.load_game(number)
        try:
            self.opening = Opening.model_validate_json(opening)
            self.memory = Memory.model_validate_json(memory)
            self.log = Log(self.opening.state)
            for line in lines:
                self.log = self.log.then(LINE.validate_json(line))
        except (ValueError, LookupError, TypeError) as error:
            raise store.damaged("holds a damaged game") from error

    @classmethod
    def begin(cls, store: Store, opening: Opening) -> Book:
        state = opening.state
        return cls(store, store.add_game(state.game, state.teams, opening.model_dump_json(), "{}"))

    @property
    def version(self) -> int:
        return len(self.log.lines)

    def has_served(self, request_id: str) -> bool:
        return self._store.has_request(self.number, request_id)

    @contextmanager
    def page(self, request_id: str | None = None) -> Iterator[None]:
        """What is written inside is on the disk by the end, or has not happened.

        A refusal keeps only the dice that were thrown on the way to it.
        """
        log, memory = self.log, self.memory
        self.memory = memory.model_copy(deep=True)
        try:
            try:
                yield
            except Refusal:
                rolled = self.memory if self.log is log else memory
                dice = {"held": rolled.held, "promised": rolled.promised, "waiting": rolled.waiting}
                self.log, self.memory = log, memory.model_copy(update=dice)
                self._save(log, memory, None)
                memory = self.memory
                raise
            self._save(log, memory, request_id)
        except BaseException:
            self.log, self.memory = log, memory
            raise

    def _save(self, log: Log, memory: Memory, request_id: str | None) -> None:
        new = enumerate(self.log.lines[len(log.lines) :], len(log.lines) + 1)
        lines = {number: line.model_dump_json() for number, line in new}
        if lines or request_id or self.memory != memory:
            finished = self.log.state.winners is not None
            self._store.append(self.number, lines, self.memory.model_dump_json(), finished, request_id)
