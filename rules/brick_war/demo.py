"""A ready game on the demo table."""

from __future__ import annotations

from rules.brick_war.numbers import kinds_of
from rules.roster import Entry
from rules.ruleset import Scenario


def demo(seen: Scenario) -> Scenario:
    """Each vehicle gets a driver with no badge, so every figure in the picture stays where it is."""
    drivers = tuple(
        Entry(
            name=f"{entry.name[:50]}'s driver",
            team=entry.team,
            traits={"weapon": "light", "inside": entry.name},
        )
        for entry in seen.roster
        if entry.traits.get("kind") in kinds_of("vehicle", "turret") and entry.name in seen.poses
    )
    return seen.model_copy(update={"roster": (*seen.roster, *drivers)})
