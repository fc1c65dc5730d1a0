"""The side panel: the goal, and how each team is doing."""

from __future__ import annotations

from rules.brick_war.house import CHOICES, house_of
from rules.brick_war.ledger import ledger_of
from rules.brick_war.units import fighters, kit_of
from rules.display import Counter
from rules.state import State


def panel(state: State) -> list[Counter]:
    victory, ledger = house_of(state).victory, ledger_of(state)
    goal = next(choice.label for choice in CHOICES["victory"] if choice.value == victory)
    lines = [Counter(label="Goal", value=goal)]
    for team in state.teams:
        army = fighters(state, team)
        standing = f"{sum(unit.alive for unit in army)} of {len(army)}"
        kills = sum(unit.counters.get("kills", 0) for unit in army)
        lines.append(Counter(label="Standing", value="out" if team in ledger.out else standing, team=team))
        lines.append(Counter(label="Kills", value=f"{kills:g}", team=team))
        if team in ledger.repairs:
            lines.append(Counter(label="Repairing", value=ledger.repairs[team], team=team))
        for unit in army:
            if any(weapon.kind == "flag" for weapon in kit_of(unit).weapons):
                lines.append(Counter(label="Has the flag", value=unit.name, team=team))
    return lines
