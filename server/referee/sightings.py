"""Takes in where the camera saw the pieces."""

from __future__ import annotations

from collections.abc import Iterable

from rules.log import Log
from rules.ruleset import KNOCK_MM
from rules.state import State
from server.convert import pose_of
from server.referee.pieces import Places, SeenPieces, same
from server.referee.referee import Referee
from server.referee.replies import drop_plans_for
from vision.things import Sighting


def take_view(referee: Referee, sightings: Iterable[Sighting], *, was_off: bool) -> None:
    """From a camera that watches the whole table, so that a piece which is not listed is gone."""
    badged = [entry.name for entry in referee.record.opening.roster if entry.badge]
    listed = {sighting.name: sighting for sighting in sightings if sighting.name in badged}
    hidden = {name: pose_of(at).place for name, at in listed.items() if not at.seen}
    known = {
        name: pose_of(listed[name]).place if name in listed else None for name in badged if name not in hidden
    }
    _drop_plans_for_moved(referee, known)
    referee.seen, referee.record.pending.pieces.snapped = SeenPieces(known, hidden), {}
    if was_off:
        moved = {name: at for name, at in referee.astray.items() if at and referee.state.units[name].pose}
        referee.record.pending.pieces.moved_while_off = moved


def take_snap(referee: Referee, sightings: Iterable[Sighting]) -> None:
    """From one photo. A piece that it does not show keeps its open question, or is taken to be in place."""
    statuses, units = referee.record.pending.pieces, referee.state.units
    shown: Places = {at.name: pose_of(at).place for at in sightings if at.seen and at.name in units}
    known = {name: at for name, at in referee.seen.known.items() if name not in statuses.misplaced}
    afield = (units[entry.name] for entry in referee.record.opening.roster if entry.badge)
    assumed = {unit.name: unit.pose.place for unit in afield if unit.pose and not unit.inside}
    assumed = {name: at for name, at in assumed.items() if name not in known | shown}
    statuses.provisional |= {name: at for name, at in assumed.items() if name in statuses.provisional}
    statuses.misplaced = {name: at for name, at in statuses.misplaced.items() if name in shown}
    statuses.misplaced |= _still_at_the_start(referee, shown)
    statuses.vouched = []
    _drop_plans_for_moved(referee, shown)
    statuses.snapped = known | assumed | shown
    referee.seen = SeenPieces(dict(statuses.snapped))


def _still_at_the_start(referee: Referee, shown: Places) -> Places:
    """Pieces that no picture has shown since the game began, and that have yet to follow their units."""
    began, seen = referee.record.opening.state.units, referee.seen.known | referee.seen.hidden
    gone = (unit for name, unit in began.items() if referee.state.units[name].pose != unit.pose)
    places = {unit.name: unit.pose.place for unit in gone if unit.pose and unit.name not in seen}
    return {name: at for name, at in shown.items() if same(at, places.get(name), KNOCK_MM, 180)}


def _drop_plans_for_moved(referee: Referee, now: Places) -> None:
    for name, place in (referee.seen.known | referee.seen.hidden).items():
        if now.get(name) and not same(now[name], place):
            drop_plans_for(referee, name)


def has_moved_on(log: Log, version: int) -> bool:
    """Whether the turn or any unit's place has changed since the log had `version` lines."""
    if not 0 <= version <= len(log.lines):
        return True
    then = log if version == len(log.lines) else Log(log.start, log.lines[:version])
    return _layout(then.state) != _layout(log.state)


def _layout(state: State) -> object:
    return state.turn.team, state.turn.number, {name: unit.pose for name, unit in state.units.items()}
