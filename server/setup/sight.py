"""What the watcher is asked to do, and what it has seen."""

from __future__ import annotations

from dataclasses import dataclass, field

from calibration.camera import Image
from server.setup.likeness import Likeness
from vision.things import CameraState, Piece, Scan, Setup, Wall


@dataclass(frozen=True, eq=False)
class Aim:
    """Which camera to watch. Each new one starts the search for the table afresh."""

    source: str
    flipped: bool = False
    setup: Setup | None = None  # None gives only a preview
    known: Likeness | None = None  # a saved table to find again
    refocus: bool = False  # a camera's focus is locked soon after it opens, so this opens it anew


@dataclass(frozen=True)
class Orders:
    aim: Aim | None = None
    pieces: tuple[Piece, ...] = ()
    walls: tuple[Wall, ...] | None = None  # None while nothing depends on the table's frame or walls
    game: int | None = None


@dataclass(frozen=True)
class Sight:
    orders: Orders
    settled: bool = True  # the orders have been carried out, or have failed
    camera_name: str = ""  # empty until the camera has opened
    state: CameraState | None = None
    problem: str = ""
    advice: tuple[str, ...] = ()
    scan: Scan | None = None
    image: Image | None = field(default=None, compare=False)  # one that the scan's calibration fits
    offered_walls: tuple[Wall, ...] | None = None  # what the camera sees, since a wall was rebuilt
    phantoms: tuple[Wall, ...] = ()  # walls that turned out to be vehicles

    @property
    def hanging(self) -> str:
        """Which camera it is and how high it was said to hang, to compare with another day's."""
        setup = self.orders.aim and self.orders.aim.setup
        return f"{self.camera_name} at {setup.camera_height_mm:.0f} mm" if setup else ""
