"""The game that is being set up. It is saved at every change, so it grows only by keys with defaults."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, JsonValue

from rules.answers import checked
from rules.computer.player import Level
from rules.games import GAMES, MAIN_GAME
from rules.roster import Entry
from rules.ruleset import About
from rules.table import STUD_MM, Grid, Pose, Size, Table, Value, Wall
from server.camera.reference import ReferencePicture
from server.files.army import ArmyUnit, valid_answers
from server.setup.questions import SceneryQuestion
from vision.things import Setup, WallTap

Pixel = tuple[float, float]
Corners = Annotated[tuple[Pixel, ...], Field(min_length=4, max_length=4)]
Answers = dict[str, JsonValue]

FORMAT = 1  # of drafts, of the notes kept with a game, and of saved armies and tables


class Rig(Value):
    """A camera as it hangs over a table, or the lack of one."""

    source: str = ""  # empty until a camera is chosen
    flipped: bool = False
    height_mm: float | None = None
    corners_px: Corners | None = None  # with `size_mm`, of a bare table
    size_mm: tuple[Size, Size] | None = None
    wall_taps: tuple[WallTap, ...] = ()  # on the table's reference picture, once it has one
    by_photo: bool = False  # the table is known from handheld photos alone

    @property
    def setup(self) -> Setup | None:
        return (
            Setup(self.height_mm, self.corners_px, self.size_mm, self.wall_taps) if self.height_mm else None
        )

    @property
    def is_ready(self) -> bool:
        return self.by_photo or bool(self.source and self.height_mm)

    def told(self, setup: Setup) -> Rig:
        return Rig(
            source=self.source,
            flipped=self.flipped,
            height_mm=setup.camera_height_mm,
            corners_px=setup.corners_px,
            size_mm=setup.size_mm,
            wall_taps=setup.wall_taps,
        )


class Notes(Value):
    """Kept with a game, to find its table again."""

    format: int = FORMAT
    rig: Rig | None = None
    likeness: ReferencePicture | None = None
    portraits: dict[str, str] = {}  # by the units' names


class Draft(Value):
    format: int = FORMAT
    game: str = MAIN_GAME
    rig: Rig | None = None  # None for a table with no camera
    table: Table | None = None
    # The reference picture, under the key that saved set-ups have.
    likeness: ReferencePicture | None = None  # once there is one, the table's frame and walls are the host's
    scanned: tuple[Wall, ...] | None = None  # the last scan's walls: the table's differ by the hand marks
    questions: tuple[SceneryQuestion, ...] = ()  # still open
    answered: tuple[SceneryQuestion, ...] = ()  # a new scan does not ask them again
    table_name: str = ""
    teams: tuple[str, ...] = ("red", "blue")
    units: tuple[ArmyUnit, ...] = ()
    cut_outs: dict[str, float] = {}  # how good each portrait is that was cut from a photo of the table
    placed: dict[str, Pose] = {}  # by hand
    to_build: dict[str, tuple[str, ...]] = {}  # the badges suggested to each team
    tiles: dict[str, int] | None = None  # how many of each colour the family owns; None for plenty
    house_rules: dict[str, Answers] = {}  # for each game
    real_dice: bool = False
    computer: dict[str, Level] = {}  # the teams that it plays

    def but(self, **changes: object) -> Draft:
        return self.model_copy(update=changes)

    def without_table(self) -> Draft:
        gone = ("table", "likeness", "scanned", "questions", "answered", "table_name", "placed")
        return self.but(**{key: Draft.model_fields[key].get_default() for key in gone})

    @property
    def about(self) -> About:
        return self.about_of(self.game)

    def about_of(self, game: str) -> About:
        """With the family's own weapons and gear."""
        asks = GAMES[game].about.settings
        return GAMES[game].about_for(checked(asks, valid_answers(asks, self.house_rules.get(game, {})), ""))

    @property
    def roster(self) -> tuple[Entry, ...]:
        """In the teams' order, and fit for this game."""
        about = self.about
        in_order = sorted(self.units, key=lambda entry: self.teams.index(entry.team))
        return tuple(unit.entry(about) for unit in in_order)

    def army_of(self, team: str) -> tuple[ArmyUnit, ...]:
        return tuple(entry for entry in self.units if entry.team == team)

    @property
    def game_table(self) -> Table | None:
        return self.table and fitted_table(self.table, self.about)

    @property
    def settings(self) -> Answers:
        asks = GAMES[self.game].about.settings
        answers = valid_answers(asks, self.house_rules.get(self.game, {}))
        for ask in asks:
            if ask.type == "by-team" and isinstance(numbers := answers.get(ask.key), dict):
                answers[ask.key] = {team: number for team, number in numbers.items() if team in self.teams}
        return answers

    def with_settings(self, game: str, settings: Answers) -> Draft:
        return self.but(house_rules=self.house_rules | {game: settings})


def fitted_table(table: Table, about: About) -> Table:
    """With only what this game knows of, and a grid if it is played on one."""
    items, terrains = {item.value for item in about.items}, {terrain.id for terrain in about.terrains}
    grid = about.grid_squares and (table.grid or _centred_grid(table, *about.grid_squares))
    painted = grid and {square: terrain for square, terrain in grid.terrain.items() if terrain in terrains}
    return table.model_copy(
        update={
            "areas": tuple(area for area in table.areas if area.kind in about.marks),
            "ladders": table.ladders if "ladder" in about.marks else (),
            "items": tuple(item for item in table.items if item.kind in items),
            "grid": grid and grid.model_copy(update={"terrain": painted}),
        }
    )


def _centred_grid(table: Table, columns: int, rows: int) -> Grid:
    """The largest squares that fit, in whole studs and lined up with them."""
    width, depth = table.size_mm
    square_mm = STUD_MM * max(1, min(width / columns, depth / rows) // STUD_MM)
    x, y = (
        STUD_MM * max(0, spare / 2 // STUD_MM)
        for spare in (width - columns * square_mm, depth - rows * square_mm)
    )
    return Grid(origin_mm=(x, y), square_mm=square_mm, columns=columns, rows=rows)
