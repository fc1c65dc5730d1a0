"""Battlesystem's attack dice and random events, from the tables that players supply."""

from __future__ import annotations

from typing import Any

from rules import common
from rules.common import setting, standing
from rules.forms import Ask
from rules.free_play.numbers import ATTACK_DICE, DICE, EVENT_CHANCE_SIDES, EVENT_SIDES, EVENTS, HITS
from rules.play import Command, Play, Refusal
from rules.state import State, Unit
from rules.words import count, listed

FIGURES = Ask(key="figures", label="How many figures attack?", type="whole", default=1, minimum=1, maximum=50)
# In the game's `data`: faces that wait for the hits table, and the turn whose events have been rolled.
UNCOUNTED, EVENTS_TURN = "uncounted", "events turn"


def attack_asks(unit: Unit) -> tuple[Ask, ...]:
    return FIGURES, DICE.model_copy(update={"default": unit.data["attack_dice"]})


def roll_attack(play: Play, command: Command) -> None:
    unit = standing(play.state, command.unit)
    given = common.answers(attack_asks(unit), command)
    dice = ATTACK_DICE[given["attack_dice"]][1] * given["figures"]
    faces = [play.roll(sides, f"for {unit.name}'s attack", unit.team) for sides in dice]
    play.say(f"{unit.name} rolls {listed([str(face) for face in faces])}.", "dice", unit.name)
    play.state.data[UNCOUNTED] = list(faces)
    count_hits(play)


def count_hits(play: Play) -> None:
    """A face that the table lacks is never guessed: the roll waits until players fill it in."""
    faces: Any = play.state.data.get(UNCOUNTED)
    if not faces:
        return
    hits = [common.cell(play.state, HITS, str(face), "hits") for face in faces]
    if unknown := sorted({face for face, number in zip(faces, hits, strict=True) if number is None}):
        lacking = listed([str(face) for face in unknown])
        play.say(f"The hits table has nothing for {lacking}. Fill it in from your rule book.", "no")
        return
    del play.state.data[UNCOUNTED]
    terms = " + ".join(f"{number:g}" for number in hits)
    total = count(sum(filter(None, hits)), "hit")
    play.say(f"{terms} = {total}." if len(hits) > 1 else f"{total}.", "hit")


def check_events(state: State) -> None:
    if state.data.get(EVENTS_TURN) == state.turn.number:
        raise Refusal("events-rolled", "This turn's events have been rolled.")
    if not any(row.get("from") for row in setting(state, EVENTS)):
        raise Refusal("no-events", "The events' numbers are lost. Fill in the random events table first.")


def roll_events(play: Play, _: Command) -> None:
    check_events(play.state)
    play.state.data[EVENTS_TURN] = play.state.turn.number
    for unit in common.afield(play.state):
        if play.roll(EVENT_CHANCE_SIDES, f"for an event for {unit.name}", unit.team) == 1:
            _befall(play, unit, play.roll(EVENT_SIDES, f"for {unit.name}'s event", unit.team))
    if not play.calls:
        play.say("No events this turn.", "dice")


def _befall(play: Play, unit: Unit, face: int) -> None:
    rows = [
        r for r in setting(play.state, EVENTS) if r["from"] and r["from"] <= face <= (r["to"] or r["from"])
    ]
    kinds = {
        "any",
        "missile" if unit.data["missile"] else "non-missile",
        *(["flying"] if unit.data["flying"] else []),
    }
    row = next((row for row in rows if row["only"] in kinds), None)
    if row is None:
        why = f"which is for {rows[0]['only']} units only" if rows else "which is not in the table"
        play.say(f"{unit.name} rolls {face}, {why}.", "dice", unit.name)
        return
    events: Any = unit.data.setdefault(row["lasts"], [])
    events.append(row["words"])
    play.say(f"{unit.name} rolls {face}. {row['words']}.", "dice", unit.name)


def note_events(unit: Unit) -> None:
    events: Any = unit.data
    unit.notes = [*events.get("battle", []), *events.get("turn", [])]
