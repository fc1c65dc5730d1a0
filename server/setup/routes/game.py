"""The draft as a whole: which game, its teams and house rules, and starting it."""

from __future__ import annotations

from fastapi import APIRouter
from pydantic import Field

from rules.answers import checked, hint
from rules.computer.player import Level
from rules.games import GAMES
from rules.play import Refusal
from rules.roster import MAX_TEAMS, Entry, Name
from rules.ruleset import About
from rules.state import Gear, Unit
from rules.table import Pose, Table, Value
from server.access import Host
from server.files import roster_warnings
from server.setup import armies, house_rules, marks, placing, portraits, spotting, teams, undo
from server.setup.draft import Answers, Draft
from server.setup.questions import SceneryQuestion
from server.setup.routes.given import LobbyOf
from server.setup.spotting import Recruit, Spotted
from server.setup.teams import Team

router = APIRouter()


class Enlisted(Value):
    entry: Entry
    kind: str
    icon: str
    gear: tuple[Gear, ...]
    hull_mm: tuple[float, float] | None
    pose: Pose | None = Field(description="Where it will start; null while the camera cannot see its badge.")
    by_hand: bool
    portrait: str | None = Field(description="Its address.")


class DraftView(Value):
    """The same for the host and for every phone."""

    game: str
    about: About = Field(description="With the family's own weapons and gear.")
    teams: tuple[str, ...]
    units: tuple[Enlisted, ...]
    table: Table | None
    table_name: str
    table_version: str = Field(description="Changes with the table and its questions.")
    can_undo: bool
    has_marks: bool = Field(description="Its walls differ from the last scan's.")
    questions: tuple[SceneryQuestion, ...]
    has_camera: bool
    by_photo: bool = Field(description="Its pictures are handheld photos.")
    table_found: bool
    is_looking: bool = Field(description="The camera has not caught up with the last change yet.")
    walls_rebuilt: bool
    lens_mm: tuple[float, ...] | None
    worn: tuple[Spotted, ...]
    recruits: tuple[tuple[Recruit, ...], ...] = Field(
        description="Badges in no army, in lines of neighbours."
    )
    to_build: dict[str, tuple[str, ...]]
    tiles: dict[str, int] | None
    mounts: tuple[armies.BadgeMount, ...]
    warnings: tuple[str, ...]
    settings: Answers
    real_dice: bool
    computer: dict[str, Level]
    has_saved_games: bool


class GameChoice(Value):
    game: str


class Teams(Value):
    teams: tuple[Team, ...] = Field(
        min_length=armies.FEWEST_TEAMS, max_length=MAX_TEAMS, description="In the order of play."
    )


class HouseRuleChanges(Value):
    """Only the changes, so that an old form undoes nothing. Null is a rule's default, or a blank cell."""

    settings: Answers = {}
    real_dice: bool | None = None


class ComputerTeam(Value):
    team: Name
    level: Level | None = Field(description="Null for a team of people.")


class GameToResume(Value):
    id: int = Field(ge=0, lt=2**63)


@router.get("/draft")
def draft(lobby: LobbyOf) -> DraftView:
    draft, report = lobby.draft, lobby.report
    about, poses = draft.about, placing.starting_poses(draft, report)
    version = undo.version_of(draft)
    return DraftView(
        game=draft.game,
        about=about,
        teams=draft.teams,
        units=tuple(_enlisted(draft, about, entry, poses.get(entry.name)) for entry in draft.roster),
        table=draft.game_table,
        table_name=draft.table_name,
        table_version=version,
        can_undo=undo.last_step(lobby.room.store, version) is not None,
        has_marks=marks.has_marks(draft),
        questions=draft.questions,
        has_camera=draft.rig is not None,
        by_photo=bool(draft.rig and draft.rig.by_photo),
        is_looking=bool(draft.rig) and not (report.settled and report.plan == lobby.camera.plan),
        table_found=report.scan is not None,
        walls_rebuilt=report.proposal is not None,
        lens_mm=report.scan and tuple(report.scan.calibration.camera.position_mm.tolist()),
        worn=tuple(spotting.worn_badges(report)),
        recruits=tuple(map(tuple, spotting.recruits(draft, report))),
        to_build=draft.to_build,
        tiles=draft.tiles,
        mounts=tuple(armies.MOUNTS.values()),
        warnings=tuple(roster_warnings(draft.units)),
        settings=draft.settings,
        real_dice=draft.real_dice,
        computer=draft.computer,
        has_saved_games=bool(lobby.room.store.games()),
    )


def _enlisted(draft: Draft, about: About, entry: Entry, pose: Pose | None) -> Enlisted:
    unit, mustered = armies.unit_called(draft, entry.name), _mustered(about, entry)
    return Enlisted(
        entry=entry,
        kind=mustered.kind,
        icon=mustered.icon,
        gear=tuple(mustered.gear),
        hull_mm=entry.hull_mm,
        pose=pose,
        by_hand=not (entry.badge and draft.rig),
        portrait=unit.portrait and portraits.address_of(unit.portrait),
    )


def _mustered(about: About, entry: Entry) -> Unit:
    traits = checked(about.traits, entry.traits, entry.name)
    try:
        return GAMES[about.id].muster(entry.model_copy(update={"traits": traits}))
    except Refusal:  # it was made for another game, and starting will say what is wrong
        return Unit(name=entry.name, team=entry.team)


@router.put("/game")
def choose_game(choice: GameChoice, lobby: LobbyOf, _: Host) -> None:
    """Armies and table stay, with whatever of them the new game can use."""
    if choice.game not in GAMES:
        raise Refusal(
            "no-such-game", f'There is no game called "{choice.game[:40]}". {hint(choice.game, GAMES)}'
        )
    lobby.change(lambda draft: armies.with_game(draft, choice.game))


@router.put("/teams")
def set_teams(wanted: Teams, lobby: LobbyOf, _: Host) -> None:
    lobby.change(lambda draft: teams.with_teams(draft, wanted.teams))
    teams.reseat(lobby.room, wanted.teams)


@router.put("/computer")
def set_computer(wanted: ComputerTeam, lobby: LobbyOf, _: Host) -> None:
    lobby.change(lambda draft: teams.with_computer(draft, wanted.team, wanted.level))


@router.patch("/rules")
def change_house_rules(rules: HouseRuleChanges, lobby: LobbyOf, _: Host) -> None:
    """They are remembered for each game."""

    def change(draft: Draft) -> Draft:
        real_dice = draft.real_dice if rules.real_dice is None else rules.real_dice
        return house_rules.changed(draft, rules.settings).but(real_dice=real_dice)

    lobby.change(change)


@router.post("/start")
def start(lobby: LobbyOf, _: Host) -> None:
    """Waits for the camera to find the table, if it is still looking."""
    lobby.start()


@router.post("/resume")
def resume(game: GameToResume, lobby: LobbyOf, _: Host) -> None:
    lobby.room.resume(game.id)
