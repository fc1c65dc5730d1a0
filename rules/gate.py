"""The one way into a game: every command of every rule set passes here."""

from __future__ import annotations

import copy

from rules.answers import checked, hint, plain
from rules.corrections import CORRECTIONS
from rules.play import Command, Dice, Play, Refusal
from rules.ruleset import RuleSet, Scenario
from rules.state import State
from rules.words import turn_of


def open_game(rule_set: RuleSet, scenario: Scenario, dice: Dice) -> Play:
    """Teams play in the order in which the roster first names them."""
    about = rule_set.about
    roster = [
        entry.model_copy(update={"traits": checked(about.traits, entry.traits, entry.name)})
        for entry in scenario.roster
    ]
    if not roster:
        raise Refusal("no-units", "There are no units yet. Build the armies first.")
    teams = list(dict.fromkeys(entry.team for entry in roster))
    settings = checked(about.settings, scenario.settings, "House rules")
    for ask in about.settings:
        if ask.type == "by-team" and isinstance(numbers := settings[ask.key], dict):
            settings[ask.key] = {_team(name, teams, ask.key): n for name, n in numbers.items()}
    state = State(game=about.id, table=scenario.table, teams=teams, settings=settings)
    for entry in roster:
        unit = state.units[entry.name] = rule_set.muster(entry)
        unit.pose = scenario.poses.get(entry.name)
    opening = Play(state, teams[0], dice)
    rule_set.start(opening, roster)
    return opening


def _team(name: str, teams: list[str], key: str) -> str:
    for team in teams:
        if plain(team) == plain(name):
            return team
    raise Refusal("bad-value", f'House rules: {key} names "{name}", which is no team. {hint(name, teams)}')


def acting_teams(state: State) -> tuple[str, ...]:
    if state.prompt:
        return state.prompt.teams
    return (state.turn.team,) if state.turn.team else tuple(state.teams)


def check_names(state: State, command: Command) -> None:
    for name in (command.unit, command.target, *command.moves):
        if name is not None and name not in state.units:
            raise Refusal("no-such-unit", f'There is no unit called "{name}". {hint(name, state.units)}')


def play(
    rule_set: RuleSet, state: State, team: str, command: Command, dice: Dice, overruled: bool = False
) -> Play:
    """The command carried out on a copy of `state`. Raises Refusal, or NeedsRoll from the dice."""
    check_names(state, command)
    # The table is immutable, and sharing it lets geometry keep its prepared scene.
    draft = Play(copy.deepcopy(state, {id(state.table): state.table}), team, dice, overruled)
    if command.action in CORRECTIONS:
        CORRECTIONS[command.action](draft, command)
        rule_set.settle(draft)
        return draft
    if state.winners is not None:
        raise Refusal("game-over", "The game is over.")
    if not rule_set.is_open_to_all(state, command):
        _check_turn(state, team, command)
    rule_set.act(draft, command)
    return draft


def _check_turn(state: State, team: str, command: Command) -> None:
    if team not in acting_teams(state):
        if state.prompt:
            raise Refusal("waiting", f"Wait for {' and '.join(state.prompt.teams)} to answer.")
        raise Refusal("out-of-turn", f"It's {turn_of(state.turn.team)}.")
    for name in (command.unit, *command.moves):
        if name is not None and state.units[name].team != team:
            raise Refusal("not-yours", f"{name} is not on your team.")
