"""What vision is told to look for, and what it reports."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from calibration.result import Calibration

Spot = tuple[float, float]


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
class Stranger:
    """A well-formed badge that is in no roster, which players may enrol."""

    code: str  # which tile is its front is unknown: `heading_deg` belongs to this reading
    pixel: Spot
    heading_deg: float


@dataclass(frozen=True)
class Wall:
    footprint_mm: tuple[Spot, ...]
    height_mm: float
    holes_mm: tuple[tuple[Spot, ...], ...] = ()


@dataclass(frozen=True)
class WallTap:
    """A pixel on a wall's top: things of that colour are walls this high."""

    pixel: Spot
    bricks: float


@dataclass(frozen=True)
class Setup:
    """What a player tells us about the table."""

    camera_height_mm: float
    corners_px: tuple[Spot, ...] | None = None  # a bare table's four, clockwise from top left
    size_mm: Spot | None = None
    wall_taps: tuple[WallTap, ...] = ()


@dataclass(frozen=True)
class Scan:
    calibration: Calibration
    walls: tuple[Wall, ...]
    units: tuple[Sighting, ...]
    strangers: tuple[Stranger, ...] = ()
    mirrored: bool = False  # the roster's badges read better in a flipped picture
    advice: tuple[str, ...] = ()  # the calibration's, and whatever else we are unsure of


class CameraState(StrEnum):
    STILL = "still"
    HAND = "hand on the table"
    MOVED = "camera moved"
    DARK = "too dark"
    LOST = "camera lost"
