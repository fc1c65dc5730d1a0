"""Deploying, guessing, moving and firing."""

from __future__ import annotations

import math
from collections.abc import Callable

from rules import common
from rules import grid as squares
from rules.common import standing
from rules.deep_space import numbers
from rules.deep_space.board import Board, Stance, Way, kind_of, stance_name
from rules.deep_space.numbers import CHART, FULL_HP, KINDS
from rules.forms import Ask
from rules.play import Command, Play, Refusal
from rules.state import Prompt, State, Unit
from rules.table import Item, Place, Square
from rules.words import count, listed, sentence

GUESS = Ask(
    key="guess",
    label="Guess the secret number, from 1 to 10",
    type="whole",
    default=5,
    minimum=1,
    maximum=numbers.HIGHEST_GUESS,
)
ARRIVES_LATE = "A Helitank arrives only after you lose an aircraft and a vehicle."
# What a unit's `data` may say of it. The first two last a turn.
MOVED, FIRED, IN_RESERVE, MERGED, WAS_CALLED = "moved", "fired", "in reserve", "merged", "was called"


def new_unit(name: str, team: str, kind: str) -> Unit:
    unit = Unit(name=name, team=team, kind=kind, icon=KINDS[kind].icon, health=FULL_HP, max_health=FULL_HP)
    unit.data[IN_RESERVE] = KINDS[kind].is_called
    return unit


def is_deploying(state: State) -> bool:
    return state.turn.team is None


def put(board: Board, unit: Unit, stance: Stance) -> None:
    unit.pose, unit.inside = board.pose(unit, stance), None
    for passenger in board.passengers(unit):
        passenger.pose = unit.pose


def stance_at(board: Board, unit: Unit, place: Place) -> Stance:
    stances = board.stances_under(unit, place)
    if not stances:
        raise Refusal("off-grid", "That spot is off the grid.")
    return stances[0]


# Before the first turn


def ask_for_guesses(state: State, teams: list[str]) -> None:
    state.prompt = Prompt(teams=tuple(teams), words="Deploy on your own edge, then guess the secret number.")


def is_deployed(board: Board, unit: Unit, stance: Stance) -> bool:
    return set(stance) <= set(board.deployment_squares(unit))


def deploy(play: Play, command: Command) -> None:
    board, unit, to = Board(play.state), common.named(play.state, command.unit), common.destination(command)
    if unit.data.get(IN_RESERVE):
        raise Refusal("in-reserve", ARRIVES_LATE)
    if kind_of(unit).is_long and squares.is_finger(to):  # either square of the two will do
        homes = board.deployment_squares(unit)
        row = squares.checked_square(board.grid, to.spot)[1]
        if squares.square_at(board.grid, to.spot) in homes:
            to = squares.place_on(
                board.grid, (1 if board.facing_deg(unit) == 0 else board.grid.columns - 2, row)
            )
    stance = stance_at(board, unit, to)
    if taken := [board.holders[s].name for s in stance if board.holders.get(s, unit) is not unit]:
        raise Refusal("occupied", f"{taken[0]} is on that square.")
    within = count(kind_of(unit).deploys_within, "square")
    if not is_deployed(board, unit, stance):
        raise Refusal(
            "outside-deployment", f"{unit.name} deploys on firm ground within {within} of its own edge."
        )
    put(board, unit, stance)
    play.say(f"{unit.name} deploys on {stance_name(stance)}.", "move", unit.name)


def check_deployed(state: State, team: str) -> None:
    board = Board(state)
    own = [u for u in state.units.values() if u.team == team and u.alive and not u.data.get(IN_RESERVE)]
    if late := [u.name for u in own if u.pose is None or not is_deployed(board, u, board.stance(u))]:
        raise Refusal("not-deployed", f"First deploy {listed(late)} on your own edge.")


def guess(play: Play, command: Command) -> None:
    state = play.state
    check_deployed(state, play.team)
    state.counters[f"{play.team}'s guess"] = common.answers([GUESS], command)["guess"]
    play.say(sentence(f"{play.team} has guessed"))
    if waiting := [team for team in state.teams if f"{team}'s guess" not in state.counters]:
        return ask_for_guesses(state, waiting)
    secret = play.roll(numbers.HIGHEST_GUESS, "for the secret number")
    misses = {team: abs(state.counters.pop(f"{team}'s guess") - secret) for team in state.teams}
    if len(set(misses.values())) == 1:
        play.say(f"The secret number was {secret}. A tie: guess again!", "dice")
        return ask_for_guesses(state, state.teams)
    state.prompt, state.turn.team = None, min(misses, key=misses.__getitem__)
    return play.say(f"The secret number was {secret}. {sentence(f'{state.turn.team} starts')}", "turn")


# Moving


def mover(state: State, name: str | None) -> Unit:
    unit = standing(state, name)
    if not kind_of(unit).move:
        raise Refusal("cannot-move", f"{unit.name} cannot move.")
    if unit.data.get(MOVED):
        raise Refusal("has-moved", f"{unit.name} has moved this turn.")
    if unit.inside and state.units[unit.inside].data.get(MOVED):
        raise Refusal("carrier-moved", f"{unit.inside} has moved, so {unit.name} can't walk out this turn.")
    return unit


def way_to(board: Board, unit: Unit, place: Place) -> Way:
    """The shortest, however long. A finger names a long unit's head; the camera sees both its squares."""
    stance = stance_at(board, unit, place)

    def arrives(way: Way) -> bool:
        return way.stance[0] == stance[0] if squares.is_finger(place) else set(way.stance) == set(stance)

    ways = [way for way in board.ways(unit, math.inf) if arrives(way)]
    if not ways:
        holder = board.holders.get(stance[0])
        if holder and holder is not unit:
            raise Refusal("occupied", f"{holder.name} is on that square.")
        raise Refusal("blocked", f"{unit.name} has no way to {stance_name(stance)}.")
    return next((way for way in ways if board.may_stop(unit, way.stance)), ways[0])


def move(play: Play, command: Command) -> None:
    board = Board(play.state)
    unit = mover(play.state, command.unit)
    way = way_to(board, unit, common.destination(command))
    other = board.joined(unit, way.stance)
    excess = way.steps - kind_of(unit).move
    play.insist(excess <= 0, "too-far", f"{count(excess, 'square')} too far.")
    unit.data[MOVED] = True
    if other is None:
        put(board, unit, way.stance)
        play.say(f"{unit.name} moves to {stance_name(way.stance)}.", "move", unit.name)
    elif other.kind != unit.kind:
        unit.inside, unit.pose = other.name, other.pose
        play.say(f"{unit.name} boards {other.name}.", "move", unit.name)
    else:
        _merge(play, board, unit, other)


def _merge(play: Play, board: Board, unit: Unit, other: Unit) -> None:
    other.health = min(FULL_HP, round((unit.health or 0) + (other.health or 0), 6))
    for passenger in board.passengers(unit):
        passenger.inside, passenger.pose = other.name, other.pose
    other.data[MOVED] = True
    other.data[FIRED] = bool(other.data.get(FIRED) or unit.data.get(FIRED))
    unit.alive, unit.health, unit.pose, unit.inside = False, 0, None, None
    unit.data[MERGED] = True
    play.say(f"{unit.name} merges into {other.name}, which has {other.health:g} hp.", "move", other.name)


def landing_squares(board: Board, carrier: Unit) -> list[Square]:
    start = board.stance(carrier)[0]
    return [
        square
        for passenger in board.passengers(carrier)[:1]
        for square in squares.around(board.grid, start)
        if square not in board.holders and board.can_step(passenger, start, square)
    ]


def set_down(play: Play, command: Command) -> None:
    board, carrier = Board(play.state), standing(play.state, command.unit)
    if not (kind_of(carrier).sets_down and board.passengers(carrier)):
        raise Refusal("nobody-to-set-down", "Only a Buffalo with a passenger can do that.")
    square = squares.checked_square(board.grid, common.destination(command).spot)
    if square not in landing_squares(board, carrier):
        raise Refusal("not-beside", f"Choose a free square next to {carrier.name}.")
    passenger = board.passengers(carrier)[0]
    put(board, passenger, (square,))
    passenger.data[MOVED] = True
    play.say(
        f"{carrier.name} sets {passenger.name} down on {squares.name_of(square)}.", "move", passenger.name
    )


# Firing


def gunner(state: State, name: str | None) -> Unit:
    unit = standing(state, name)
    if unit.inside:
        raise Refusal("inside", f"{unit.name} can't fire from inside {unit.inside}.")
    if unit.data.get(FIRED):
        raise Refusal("has-fired", f"{unit.name} has fired this turn.")
    return unit


def damage(state: State, attacker: Unit, target: Unit) -> float:
    tenths = math.ceil(round(2 * (attacker.health or 0), 6))
    full = common.cell(state, CHART, attacker.kind, target.kind) or 0
    return max(numbers.LEAST_DAMAGE, round(full * tenths / 10, 6))


def fire(play: Play, command: Command) -> None:
    board, unit = Board(play.state), gunner(play.state, command.unit)
    target = standing(play.state, command.target)
    if target.team == unit.team:
        raise Refusal("own-team", f"{target.name} is on your side.")
    if target.inside:
        raise Refusal("target-inside", f"{target.name} is safe inside {target.inside}.")
    _take_aim(play, board, unit, board.stance(target))
    if kind_of(target).evades:
        face = play.roll(6, f"to hit {target.name}")
        if face not in numbers.FACES_THAT_HIT_AN_EVADER:
            return play.say(f"{unit.name} rolls {face}, and {target.name} evades.", "miss", target.name)
    dealt = damage(play.state, unit, target)
    target.health = max(0, round((target.health or 0) - dealt, 6))
    play.say(f"{unit.name} hits {target.name} for {dealt:g}, leaving {target.health:g}.", "hit", target.name)
    return None if target.health else destroy(play, target)


def _take_aim(play: Play, board: Board, unit: Unit, stance: Stance) -> None:
    excess = board.steps_to(unit, stance) - board.range_of(unit)
    play.insist(excess <= 0, "out-of-range", f"Out of range by {count(excess, 'square')}.")
    unit.data[FIRED] = True


def clear_rubble(play: Play, command: Command) -> None:
    board, unit = Board(play.state), gunner(play.state, command.unit)
    square = squares.checked_square(board.grid, common.destination(command).spot)
    if square not in board.rubble:
        raise Refusal("no-rubble", "There is no rubble on that square.")
    _take_aim(play, board, unit, (square,))
    table = play.state.table
    items = tuple(item for item in table.items if squares.square_at(board.grid, item.at.spot) != square)
    play.state.table = table.model_copy(update={"items": items})
    play.say(f"{unit.name} shoots the rubble away.", "blast", unit.name)


def destroy(play: Play, unit: Unit) -> None:
    board, table = Board(play.state), play.state.table
    if unit.pose and not unit.inside and kind_of(unit).arm != "air":
        rubble = tuple(
            Item(
                id=f"rubble-{squares.name_of(s)}",
                kind="rubble",
                at=squares.pose_on(board.grid, s),
                label="Rubble",
                icon="🧱",
            )
            for s in board.stance(unit)
            if s not in board.rubble
        )
        play.state.table = table.model_copy(update={"items": table.items + rubble})
    for lost in (unit, *board.passengers(unit)):
        lost.alive, lost.health, lost.pose, lost.inside = False, 0, None, None
        play.say(f"{lost.name} is destroyed.", "death", lost.name)


# The Helitank


def helitanks_owed(state: State, team: str) -> int:
    own = [unit for unit in state.units.values() if unit.team == team]
    lost = [kind_of(unit).arm for unit in own if not unit.alive and not unit.data.get(MERGED)]
    return min(lost.count("air"), lost.count("ground")) - sum(bool(u.data.get(WAS_CALLED)) for u in own)


def arrival_squares(board: Board, team: str) -> list[Square]:
    feet = [
        square for square, unit in board.holders.items() if unit.team == team and kind_of(unit).arm == "foot"
    ]
    return [
        near for square in feet for near in squares.around(board.grid, square) if near not in board.holders
    ]


def call_helitank(play: Play, command: Command) -> None:
    state, board, team = play.state, Board(play.state), play.team
    square = squares.checked_square(board.grid, common.destination(command).spot)
    play.insist(helitanks_owed(state, team) > 0, "no-losses", ARRIVES_LATE)
    if square not in arrival_squares(board, team):
        raise Refusal("not-beside", "A Helitank arrives on a free square next to one of your foot units.")
    reserve = [unit for unit in state.units.values() if unit.team == team and unit.data.get(IN_RESERVE)]
    name = next(name for n in range(1, len(state.units) + 2) if (name := f"Helitank {n}") not in state.units)
    unit = min(reserve, key=lambda unit: unit.name != command.unit, default=new_unit(name, team, "helitank"))
    state.units[unit.name] = unit
    unit.data = {WAS_CALLED: True}
    put(board, unit, (square,))
    play.say(f"{unit.name} arrives on {squares.name_of(square)}.", "move", unit.name)


def end_turn(play: Play, _: Command) -> None:
    for unit in play.state.units.values():
        unit.data = {key: value for key, value in unit.data.items() if key not in (MOVED, FIRED)}
    common.pass_turn(play)


Action = Callable[[Play, Command], None]
DEPLOYING: dict[str, Action] = {"deploy": deploy, "guess": guess}
PLAYING: dict[str, Action] = {
    "move": move,
    "set-down": set_down,
    "fire": fire,
    "clear-rubble": clear_rubble,
    "call-helitank": call_helitank,
    "end-turn": end_turn,
}
