"""The four ways to win. The last team standing wins whichever is played."""

from __future__ import annotations

from rules.brick_war import loose
from rules.brick_war.field import is_within
from rules.brick_war.house import house_of
from rules.brick_war.ledger import ledger_of, record
from rules.brick_war.units import fighters, is_character, kit_of
from rules.play import Play, Refusal
from rules.state import State
from rules.table import Area
from rules.words import sentence


def bases_of(state: State, team: str) -> list[Area]:
    return [area for area in state.table.areas if area.kind == "base" and area.team == team]


def check_winnable(state: State) -> None:
    victory = house_of(state).victory
    if len(state.teams) < 2:
        raise Refusal("one-team", "Brick War needs two teams or more. Add a unit to another team.")
    if victory == "flag" and not any(item.kind == "flag" for item in loose.lying(state)):
        raise Refusal("no-flag", "Capture the flag needs a flag. Mark one on the table.")
    for team in state.teams:
        if not fighters(state, team):
            raise Refusal("no-fighters", f"Team {team} has only vehicles. Give it somebody to drive them.")
        if victory in ("flag", "base") and not bases_of(state, team):
            raise Refusal("no-base", f"Team {team} needs a base. Mark one on the table.")
        if victory == "vip" and not any(kit_of(unit).vip for unit in fighters(state, team)):
            raise Refusal("no-vip", f"Team {team} needs a VIP. Choose one of its figures.")


def _is_out(state: State, team: str) -> bool:
    dead = [unit for unit in fighters(state, team) if not unit.alive]
    if house_of(state).victory == "vip" and any(kit_of(unit).vip for unit in dead):
        return True
    # Figures that were left in the box do not keep a beaten team in the game.
    return bool(dead) and not any(unit.alive and unit.pose for unit in fighters(state, team))


def _has_flag_home(state: State, team: str) -> bool:
    return any(
        weapon.kind == "flag" and weapon.home != team and is_within(unit, base)
        for unit in fighters(state, team)
        for weapon in kit_of(unit).weapons
        for base in bases_of(state, team)
    )


def _result(state: State, standing: list[str]) -> tuple[list[str] | None, str]:
    if captor := ledger_of(state).captor:
        return [captor], f"{captor} has captured a base, and wins"
    if house_of(state).victory == "flag":
        for team in standing:
            if _has_flag_home(state, team):
                return [team], f"{team} has brought the flag home, and wins"
    if len(standing) > 1:
        return None, ""
    return standing, f"{standing[0]} wins" if standing else "nobody is left standing. It's a draw"


def judge(play: Play) -> None:
    """Work out afresh who is out and who has won, so that a correction can reopen a game."""
    state = play.state
    out = tuple(team for team in state.teams if _is_out(state, team))
    for team in out:
        if team not in ledger_of(state).out:
            play.say(sentence(f"{team} is out"))
    record(state, out=out)
    winners, why = _result(state, [team for team in state.teams if team not in out])
    if winners is not None:
        state.prompt = None
        record(state, doubts=())
        if winners != state.winners:
            play.say(sentence(why), "win")
    state.winners = winners


def capture_base(play: Play, team: str) -> None:
    """At the start of a team's turn."""
    state, house = play.state, house_of(play.state)
    if house.victory != "base":
        return
    raiders = [unit for unit in fighters(state, team) if is_character(unit)]
    for enemy in state.teams:
        if enemy == team or enemy in ledger_of(state).out:
            continue
        for base in bases_of(state, enemy):
            defended = any(is_within(unit, base) for unit in fighters(state, enemy))
            if not (defended and house.defenders_hold_base) and any(
                is_within(unit, base) for unit in raiders
            ):
                record(state, captor=team)
    judge(play)
