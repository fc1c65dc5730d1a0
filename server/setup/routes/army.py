"""Units and badges. A player changes only their own team's; the host, any."""

from __future__ import annotations

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from rules.roster import MAX_UNITS, Entry, Name
from rules.table import Pose, Value
from server.access import Caller
from server.files.army import ArmyUnit
from server.setup import armies, hulls, marks, pdf, placing, suggestions
from server.setup.draft import Answers, Draft
from server.setup.routes import portraits
from server.setup.routes.given import LobbyOf, download

MOST_TO_BUILD = 60
Code = Annotated[str, Field(max_length=20)]

OUTLINE_PATIENCE_S = 15.0  # for the camera to find a unit that has only just been enrolled

router = APIRouter()
router.include_router(portraits.router)


class Enrolment(Value):
    team: Name
    badges: tuple[Code | None, ...] = Field(
        min_length=1, max_length=MAX_UNITS, description="Each read from its front; null for a unit with none."
    )
    mount: armies.MountName = "hat"
    traits: Answers = Field({}, description="With none, the game deals a mix of gear.")


class UnitEdit(Value):
    name: Name
    entry: Entry
    was: Entry | None = Field(None, description="As the form had it: only what differs from this changes.")


class StartingPose(Value):
    name: Name
    pose: Pose


class BadgesWanted(Value):
    team: Name
    count: int = Field(ge=0, le=MOST_TO_BUILD)


class TilesOwned(Value):
    tiles: dict[Literal["R", "Y", "G", "B", "W", "K", "O"], Annotated[int, Field(ge=0, le=999)]] | None


def _own_unit(draft: Draft, name: str, caller: Caller) -> ArmyUnit:
    entry = armies.unit_called(draft, name)
    caller.must_command(entry.team)
    return entry


@router.post("/units")
def enrol(new: Enrolment, lobby: LobbyOf, caller: Caller) -> None:
    caller.must_command(new.team)
    lobby.change(lambda draft: armies.enrolled(draft, new.team, new.badges, new.mount, new.traits))


@router.put("/unit")
def edit(wanted: UnitEdit, lobby: LobbyOf, caller: Caller) -> None:
    caller.must_command(wanted.entry.team)

    def change(draft: Draft) -> Draft:
        name = _own_unit(draft, armies.name_now(draft, wanted.name, wanted.was), caller).name
        return armies.edited(draft, name, wanted.entry, wanted.was)

    lobby.change(change)


@router.get("/unit/outline")
def first_outline(name: Name, lobby: LobbyOf, caller: Caller) -> Answers:
    """The keys to start from, if it is made a vehicle: another game's, or else the scan's, or none."""
    draft = lobby.draft
    unit = _own_unit(draft, name, caller)
    if unit.hull_studs:
        return unit.model_dump(mode="json", include=set(armies.BUILD_KEYS))
    if not (draft.rig and unit.badge):
        return {}
    report = lobby.settled_report(OUTLINE_PATIENCE_S)
    pose = placing.starting_poses(draft, report).get(name)
    hull = pose and hulls.scanned_hull(unit.entry(draft.about), pose, marks.last_scanned(draft))
    return hull.model_dump(mode="json") if hull else {}


@router.delete("/unit")
def remove(name: Name, lobby: LobbyOf, caller: Caller) -> None:
    lobby.change(lambda draft: armies.without(draft, _own_unit(draft, name, caller).name))


@router.delete("/units")
def disband(team: Name, lobby: LobbyOf, caller: Caller) -> None:
    caller.must_command(team)
    lobby.change(
        lambda draft: armies.with_units(draft, (entry for entry in draft.units if entry.team != team))
    )


@router.put("/unit/pose")
def place(wanted: StartingPose, lobby: LobbyOf, caller: Caller) -> None:
    """Where a unit that the camera does not follow will start."""

    def change(draft: Draft) -> Draft:
        name = _own_unit(draft, wanted.name, caller).name
        return placing.placed(draft, name, wanted.pose, placing.starting_poses(draft, lobby.report))

    lobby.change(change)


@router.put("/suggestions")
def suggest(wanted: BadgesWanted, lobby: LobbyOf, caller: Caller) -> None:
    """How many badges a team wants to build. It gets fewer when the tiles run out."""
    caller.must_command(wanted.team)
    armies.check_team(lobby.draft, wanted.team)
    lobby.change(lambda draft: suggestions.with_suggestions(draft, wanted.team, wanted.count))


@router.put("/tiles")
def count_tiles(owned: TilesOwned, lobby: LobbyOf, caller: Caller) -> None:
    """The family's box of 1×1 tiles, which any player may count. Null is plenty of every colour."""
    caller.must_command(next(iter(caller.teams), None))
    tiles = None if owned.tiles is None else {str(colour): count for colour, count in owned.tiles.items()}
    lobby.change(lambda draft: suggestions.with_tiles(draft, tiles))


@router.get("/badges.pdf", response_class=Response, responses={200: {"content": {"application/pdf": {}}}})
def print_badges(lobby: LobbyOf, paper: pdf.Paper = "a4") -> Response:
    """Those that are worn, and those still to build."""
    draft = lobby.draft
    spare = [pdf.Label(code, team=team) for team in draft.teams for code in draft.to_build.get(team, ())]
    sheets = pdf.badge_sheets([*pdf.labels_of(draft.roster), *spare], paper)
    return download(sheets, "application/pdf", f"badges-{paper}.pdf")
