"""A table that has been found: its tracker, and the picture of it that phones may see."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2

from calibration.camera import STUD_MM, Image
from calibration.result import Calibration
from calibration.straighten import straighten
from server.setup.likeness import jpeg_of
from server.setup.phantoms import Phantoms
from server.setup.sight import Orders, Sight
from vision.scan import scan as scan_afresh
from vision.things import CameraState, Scan, Setup, Wall
from vision.tracking import Tracker
from vision.walls import changed

FEEDS_TO_SETTLE = 3
MIRRORED = "The picture is mirrored. Flip it on the laptop, or turn off mirroring in the camera's settings."
PICTURE_EVERY_S = 1.0
PICTURE_PX, MOST_PX_PER_MM, PICTURE_QUALITY = 2000, 2.0, 78
THUMBNAIL_PX_PER_MM = 1 / STUD_MM
NOTICEABLE = 24  # of 255, in a stud's mean colour


class Following:
    def __init__(self, sight: Sight, setup: Setup, image: Image) -> None:
        """Raises ValueError, with the cause and the cure, where `image` shows no table."""
        orders = sight.orders
        known = orders.aim and orders.aim.known
        if known:
            new_height_mm = None if known.hanging == sight.hanging else setup.camera_height_mm
            scan = known.found_in(image, orders.pieces, new_height_mm)
        else:
            scan = scan_afresh(image, orders.pieces, setup)
        self._phantoms = Phantoms()
        walls = self._phantoms.sifted(scan.walls, (), scan, orders.pieces)
        self._tracker = Tracker(orders.pieces, setup, scan, image)
        self._tracker.set_walls(walls)
        self._orders, self._image, self._feeds = replace(orders, walls=None), image, 0
        self._offered: tuple[Wall, ...] | None = None
        self._dropped: tuple[Wall, ...] = ()
        self._thumbnail: Image | None = None
        self._pictured_s = -math.inf
        self.obey(orders)
        # Where the camera saw the same before, a difference from our walls is the host's correction.
        if known and changed(known.seen_walls, walls) and changed(orders.walls or (), walls):
            self._offered = walls

    @property
    def settled(self) -> bool:
        return self._feeds >= FEEDS_TO_SETTLE

    @property
    def camera_moved(self) -> bool:
        return self._tracker.state is CameraState.MOVED

    def obey(self, orders: Orders) -> None:
        if orders == self._orders:
            return
        self._tracker.set_pieces(orders.pieces)
        if orders.walls is not None and orders.walls != self._orders.walls:
            self._tracker.set_walls(orders.walls)
            self._offered = None
        self._orders, self._feeds = orders, 0

    def feed(self, image: Image, t_s: float) -> None:
        report = self._tracker.feed(image, t_s)
        self._feeds += 1
        if self._tracker.image is not None:  # an unchecked frame may show the room where the table was
            self._image = self._tracker.image
        scan, pieces = self._tracker.scan, self._orders.pieces
        if scan is None:
            return
        if report and report.changed_walls is not None:
            self._take_walls(self._phantoms.sifted(report.changed_walls, scan.walls, scan, pieces), scan)
        elif self._feeds == FEEDS_TO_SETTLE and self._orders.game is None:
            self._drop_walls(self._phantoms.among(scan, pieces), scan)

    def _take_walls(self, walls: tuple[Wall, ...], scan: Scan) -> None:
        if self._orders.walls is None:
            self._tracker.set_walls(walls)
        else:
            self._offered = walls if changed(scan.walls, walls) else None

    def _drop_walls(self, phantoms: tuple[Wall, ...], scan: Scan) -> None:
        if phantoms:
            self._tracker.set_walls([wall for wall in scan.walls if wall not in phantoms])
            self._dropped, self._feeds = self._dropped + phantoms, 0

    def described(self, sight: Sight) -> Sight:
        tracker = self._tracker
        return replace(
            sight,
            settled=self.settled,
            state=tracker.state,
            problem=str(tracker.problem or ""),
            advice=sight.advice + ((MIRRORED,) if tracker.mirrored else ()),
            scan=tracker.scan,
            image=self._image,
            offered_walls=self._offered,
            phantoms=self._dropped,
        )

    def new_picture(self, t_s: float) -> bytes | None:
        """The straightened table as a JPEG, when it looks different from the last one."""
        calibration = self._tracker.calibration
        if calibration is None or t_s - self._pictured_s < PICTURE_EVERY_S:
            return None
        self._pictured_s = t_s
        thumbnail = straighten(self._image, calibration, THUMBNAIL_PX_PER_MM)
        if self._thumbnail is not None and cv2.absdiff(thumbnail, self._thumbnail).max() < NOTICEABLE:
            return None
        self._thumbnail = thumbnail
        return jpeg_of(straighten(self._image, calibration, _px_per_mm(calibration)), PICTURE_QUALITY)


def _px_per_mm(calibration: Calibration) -> float:
    return min(calibration.stud_px / STUD_MM, PICTURE_PX / max(calibration.size_mm), MOST_PX_PER_MM)
