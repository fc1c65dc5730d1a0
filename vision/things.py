"""What vision is told to look for, and what it reports."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from calibration.camera import PLATE_MM
from calibration.result import Calibration, PlacedPhoto
from vision.dice import Die

Spot = tuple[float, float]

HAT_MM = 44.8  # a badge on a bare head, which is what an unknown one is taken for
BADGE_THICKNESS_MM = 2 * PLATE_MM  # tiles on a plate


@dataclass(frozen=True)
class Mount:
    """A badge and where its unit carries it."""

    code: str  # clockwise from the front left, such as "RYBW"
    height_mm: float  # top of the tiles above the feet
    offset_mm: Spot = (0.0, 0.0)  # forward and left of the unit's centre


@dataclass(frozen=True)
class Piece:
    """A unit to look for."""

    name: str
    badge: Mount
    hull_mm: Spot | None = None  # length and width; None for a figure
    turret: Mount | None = None


@dataclass(frozen=True)
class Sighting:
    """A piece at its feet."""

    name: str
    x_mm: float
    y_mm: float
    z_mm: float
    heading_deg: float
    turret_heading_deg: float | None = None
    seen: bool = True  # False while hidden or toppled: the place is the last one known


@dataclass(frozen=True)
class UnknownBadge:
    """A well-formed badge that is in no roster, which players may enrol."""

    code: str  # which tile is its front is unknown: `heading_deg` belongs to this reading
    pixel: Spot
    heading_deg: float


@dataclass(frozen=True)
class Wall:
    """A prism of scenery."""

    footprint_mm: tuple[Spot, ...]
    height_mm: float  # the top, above the table
    holes_mm: tuple[tuple[Spot, ...], ...] = ()
    bottom_mm: float = 0.0
    thing: int = 0  # the prisms of one castle or tree share a number, from 1
    guessed: bool = False  # the pictures do not settle its height


@dataclass(frozen=True)
class SceneryDoubt:
    """A box to ask the players about: is it open, a door or wall? The scan leaves it open if `is_open`."""

    kind: Literal["opening"]
    thing: int
    outline_mm: tuple[Spot, ...]
    bottom_mm: float
    height_mm: float
    is_open: bool = False


@dataclass(frozen=True)
class WallTap:
    """A pixel on a wall's top: things of that colour are walls this high."""

    pixel: Spot
    bricks: float


@dataclass(frozen=True)
class Setup:
    """What a player tells us about the table."""

    camera_height_mm: float | None = None  # None for a handheld photo
    corners_px: tuple[Spot, ...] | None = None  # a bare table's four, clockwise from top left
    size_mm: Spot | None = None
    wall_taps: tuple[WallTap, ...] = ()


@dataclass(frozen=True)
class Scan:
    calibration: Calibration
    walls: tuple[Wall, ...]
    units: tuple[Sighting, ...]
    strangers: tuple[UnknownBadge, ...] = ()
    mirrored: bool = False  # the roster's badges read better in a flipped picture
    advice: tuple[str, ...] = ()  # the calibration's, and whatever else we are unsure of
    views: tuple[PlacedPhoto, ...] = ()  # the photos of a walk round that could be placed
    doubts: tuple[SceneryDoubt, ...] = ()  # the weightiest first
    dice: tuple[Die, ...] = ()  # those that lay in the first picture


class CameraState(StrEnum):
    STILL = "still"
    HAND = "hand on the table"
    MOVED = "camera moved"
    DARK = "too dark"
    LOST = "camera lost"
