"""Changes to the armies. Each gives a new draft, or raises and changes nothing."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from rules.answers import checked, plain
from rules.games import GAMES
from rules.play import Refusal
from rules.roster import MAX_NAME_LETTERS, Entry
from rules.ruleset import About
from rules.table import Value
from server.files import check_roster
from server.files.army import NO_HULL, ArmyUnit
from server.setup import portraits
from server.setup.draft import Answers, Draft
from vision import codes

MountName = Literal["hat", "banner", "base"]
FEWEST_TEAMS = 2
PIVOT_OVERHANG_STUDS = 1.0
BUILD_KEYS = (*NO_HULL, "badge_height_mm", "badge_offset_studs")  # what tracing a vehicle gives
NAMES = (
    "Ace", "Blaze", "Comet", "Dash", "Echo", "Flint", "Gizmo", "Hawk", "Indigo", "Jet", "Koda", "Luna",
    "Maple", "Nova", "Onyx", "Pepper", "Quill", "Rocket", "Scout", "Tango", "Ursa", "Vega", "Wren", "Xeno",
    "Yuki", "Ziggy", "Atlas", "Bolt", "Clover", "Dune", "Ember", "Fable", "Ginger", "Harbour", "Iris",
    "Juno", "Kestrel", "Lark", "Mango", "Nimbus", "Otter", "Pixel", "Quartz", "Raven", "Sprocket",
    "Thistle", "Umber", "Vesper", "Waffle", "Yarrow", "Zephyr", "Bramble",
)  # fmt: skip


class BadgeMount(Value):
    """A way for a figure to carry its badge."""

    name: MountName
    badge_height_mm: float | None
    badge_offset_studs: tuple[float, float]


MOUNTS = {
    "hat": BadgeMount(name="hat", badge_height_mm=None, badge_offset_studs=(0, 0)),
    "banner": BadgeMount(name="banner", badge_height_mm=57.6, badge_offset_studs=(-2.5, 0)),
    "base": BadgeMount(name="base", badge_height_mm=6.4, badge_offset_studs=(-2.5, 0)),
}


def badges_of(units: Iterable[Entry]) -> list[str]:
    return [code for entry in units for code in (entry.badge, entry.turret_badge) if code]


def check_team(draft: Draft, team: str) -> None:
    if team not in draft.teams:
        raise Refusal("no-such-team", f'There is no team called "{team}". Pick your team again.')


def unit_called(draft: Draft, name: str) -> ArmyUnit:
    entry = next((entry for entry in draft.units if entry.name == name), None)
    if entry is None:
        raise Refusal("no-such-unit", f"{name} is not in an army any more.")
    return entry


def name_now(draft: Draft, name: str, was: Entry | None) -> str:
    """A unit that was renamed while a form was open is still known by its badge."""
    badge = was and was.badge
    return next((unit.name for unit in draft.units if badge and unit.badge == badge), name)


def with_units(draft: Draft, units: Iterable[ArmyUnit]) -> Draft:
    units = tuple(units)
    for entry in units:
        check_team(draft, entry.team)
    check_roster(draft.but(units=units).roster, draft.about)
    names, built = {entry.name for entry in units}, badges_of(units)

    def is_free(code: str) -> bool:
        return all(codes.distance(code, other) >= codes.SAFE_DISTANCE for other in built)

    return draft.but(
        units=units,
        placed={name: pose for name, pose in draft.placed.items() if name in names},
        to_build={team: tuple(filter(is_free, wanted)) for team, wanted in draft.to_build.items()},
    )


def enrolled(
    draft: Draft, team: str, badges: Sequence[str | None], mount: MountName, traits: Answers
) -> Draft:
    """A new unit for each badge; None is one with no badge. With no `traits`, the game deals its own."""
    check_team(draft, team)
    for entry, code in itertools.product(draft.units, filter(None, badges)):
        if any(code in codes.turns(worn) for worn in badges_of([entry])):
            raise Refusal("enrolled", f"That one is already {entry.name}, of {entry.team}.")
    carried = MOUNTS[mount].model_dump(exclude={"name"})
    dealt = itertools.islice(_dealt_traits(draft.about), len(draft.army_of(team)), None)
    recruits = [
        Entry(
            name=name,
            team=team,
            badge=code or None,
            traits=_checked_traits(draft, traits or usual, "The new unit"),
            **(carried if code else {}),
        )
        for code, name, usual in zip(badges, _unused_names(draft.units), dealt, strict=False)
    ]
    return with_units(draft, [*draft.units, *(ArmyUnit.of(entry, draft.game) for entry in recruits)])


def _dealt_traits(about: About) -> Iterator[Answers]:
    return itertools.cycle(about.recruits or [{}])


def with_game(draft: Draft, game: str) -> Draft:
    return draft if game == draft.game else with_gear(draft.but(game=game), draft.teams)


def with_gear(draft: Draft, teams: Iterable[str]) -> Draft:
    """Those of these armies that have nothing that the game knows of are dealt its gear."""
    equipped = {unit.team for unit in draft.units if draft.game in unit.games}
    dealt = {team: _dealt_traits(draft.about) for team in teams if team not in equipped}
    units = (u.with_traits(draft.game, next(dealt[u.team])) if u.team in dealt else u for u in draft.units)
    return draft.but(units=tuple(units))


def _unused_names(units: Iterable[Entry]) -> Iterator[str]:
    used = {entry.name.casefold() for entry in units}
    numbered = (f"{name} {number}" for number in itertools.count(2) for name in NAMES)
    return (name for name in itertools.chain(NAMES, numbered) if name.casefold() not in used)


def _checked_traits(draft: Draft, traits: Answers, whose: str) -> Answers:
    """Only those that differ from the game's defaults, so that an exported roster stays short."""
    asks = draft.about.traits
    answers = checked(asks, traits, whose)
    return {ask.key: answers[ask.key] for ask in asks if answers[ask.key] != ask.default}


def edited(draft: Draft, name: str, entry: Entry, was: Entry | None = None) -> Draft:
    """Only what differs from `was` is changed, so that an old form undoes nobody's work."""
    old, about = unit_called(draft, name), draft.about
    shown = old.entry(about)
    was = was or shown
    changes = {key: value for key, value in entry if key != "traits" and value != getattr(was, key)}
    if "name" in changes:
        changes["name"] = tidied(entry.name)
    before, after = (checked(about.traits, each.traits, entry.name) for each in (was, entry))
    traits = shown.traits | {key: value for key, value in after.items() if value != before[key]}
    is_vehicle_elsewhere = any(old.has_hull_in(GAMES[game].about) for game in GAMES if game != draft.game)
    if is_vehicle_elsewhere and entry.hull_studs is None:
        changes = {key: value for key, value in changes.items() if key not in BUILD_KEYS}
    if changes.get("badge", old.badge) is None:
        changes["turret_badge"] = None
    new = old.model_copy(update=changes).with_traits(draft.game, _checked_traits(draft, traits, entry.name))
    if changes.keys() & NO_HULL.keys():
        _check_pivot(new)
    if new.hull_studs and not old.hull_studs and portraits.name_of(old.portrait or "") in draft.cut_outs:
        new = new.model_copy(update={"portrait": None})  # it was cut to a figure's size
    placed = {new.name if key == name else key: pose for key, pose in draft.placed.items()}
    units = (new if unit is old else _inside_renamed(unit, name, new.name) for unit in draft.units)
    return with_units(draft.but(placed=placed), units)


def without(draft: Draft, name: str) -> Draft:
    return with_units(draft, (_inside_renamed(unit, name, "") for unit in draft.units if unit.name != name))


def _inside_renamed(unit: ArmyUnit, old: str, new: str) -> ArmyUnit:
    """Whoever starts inside a vehicle still does under its new name."""
    for game, traits in unit.games.items():
        if plain(str(traits.get("inside", ""))) == plain(old):
            others = {key: value for key, value in traits.items() if key != "inside"}
            unit = unit.with_traits(game, others | ({"inside": new} if new else {}))
    return unit


def _check_pivot(unit: Entry) -> None:
    halves = zip(unit.turret_offset_studs, unit.hull_studs or (), strict=False)
    if unit.turret_badge and any(abs(at) > side / 2 + PIVOT_OVERHANG_STUDS for at, side in halves):
        raise Refusal("pivot", f"{unit.name}'s pivot is outside its outline. Drag it onto the turret.")


def tidied(name: str) -> str:
    if not name.strip():
        raise Refusal("no-name", "That needs a name. Type one.")
    return " ".join(name.split())


def with_army(draft: Draft, team: str, army: Sequence[ArmyUnit]) -> Draft:
    """`army` in place of the team's own. Of several armies, the team takes the one that bears its name."""
    check_team(draft, team)
    teams = list(dict.fromkeys(unit.team for unit in army))
    if len(teams) > 1:
        army = [unit for unit in army if unit.team.casefold() == team.casefold()]
    if not army:
        raise Refusal(
            "several-armies", f"That holds the armies of {' and '.join(teams)}, and none for {team}."
        )
    others = [unit for unit in draft.units if unit.team != team]
    for unit, code in itertools.product(others, badges_of(army)):
        if any(code in codes.turns(worn) for worn in badges_of([unit])):
            raise Refusal(
                "enrolled",
                f"{unit.name}, of {unit.team}, already wears a badge of that army. "
                f"Load another army, or take {unit.name} out of {unit.team} first.",
            )
    joining = [unit.model_copy(update={"team": team}) for unit in army]
    for number, unit in enumerate(army):
        if unit.name.casefold() in {other.name.casefold() for other in others}:
            used = {other.name.casefold() for other in (*others, *joining)}
            numbered = (f"{unit.name[: MAX_NAME_LETTERS - 4]} {count}" for count in itertools.count(2))
            name = next(name for name in numbered if name.casefold() not in used)
            joining = [_inside_renamed(each, unit.name, name) for each in joining]
            joining[number] = joining[number].model_copy(update={"name": name})
    return with_units(draft, [*others, *joining])


def with_armies(draft: Draft, units: Sequence[Entry]) -> Draft:
    """`units` in place of all the armies, and their teams in place of the teams."""
    teams = list(dict.fromkeys(unit.team for unit in units))
    spare = [team for team in draft.teams if team.casefold() not in map(str.casefold, teams)]
    teams += spare[: max(0, FEWEST_TEAMS - len(teams))]
    computer = {team: level for team, level in draft.computer.items() if team in teams}
    whole = [unit if isinstance(unit, ArmyUnit) else _as_known(draft, unit) for unit in units]
    return with_units(draft.but(teams=tuple(teams), to_build={}, computer=computer), whole)


def _as_known(draft: Draft, entry: Entry) -> ArmyUnit:
    """One game's roster leaves a unit the portrait and the other games that it has already."""
    unit = ArmyUnit.of(entry, draft.game)
    for known in draft.units:
        if (known.name, known.badge) == (entry.name, entry.badge):
            unit = unit.model_copy(update={"games": known.games, "portrait": known.portrait})
    return unit.with_traits(draft.game, entry.traits)
