"""Acts out scenes for the tracker, by drawing on stills from the rendered game."""

import math
from functools import cache

import cv2
import numpy as np

from tests.rendered import rendered
from vision.scan import survey
from vision.sources import read_video
from vision.tracking import Tracker

CITY = rendered("game-city")
CAMERA = CITY.true_calibration().camera
SKIN, SLEEVE = (105, 130, 175), (150, 70, 50)
# Rests of the game. Figure 6 has moved by the second, and figure 2 is taken off by the third.
START, MOVED, REMOVED = 0, 1, 2


@cache
def _stills():
    times_s, stills = [rest["to_s"] - 0.2 for rest in CITY.truth["rests"][:3]], []
    for t_s, image in read_video(CITY.folder / "game.mp4"):
        if t_s >= times_s[len(stills)]:
            stills.append(image)
        if len(stills) == len(times_s):
            return stills
    raise AssertionError("the video is too short")


def still(rest=START):
    return _stills()[rest].copy()


@cache
def scan_at(rest):
    """In the truth's own table frame."""
    return survey(still(rest), CITY.true_calibration(), CITY.pieces())


@cache
def _grain():
    return np.random.default_rng(1).integers(0, 7, (740, 1280, 3), np.uint8)


def truth(name, rest=START):
    return next(unit for unit in CITY.truth["rests"][rest]["units"] if unit["name"] == name)


def miss_mm(unit, rest):
    known = truth(unit.name, rest)
    return math.dist((unit.x_mm, unit.y_mm), (known["x_mm"], known["y_mm"]))


def pixel_of(name, rest=START):
    unit = truth(name, rest)
    return CAMERA.pixel_from_table((unit["x_mm"], unit["y_mm"], unit["z_mm"] + 45)).round().astype(int)


def with_arm(image, tip, shoulder=None, skin=SKIN, sleeve=SLEEVE):
    """From the bottom of the picture, unless a shoulder is given."""
    tip = np.array(tip, float)
    along = np.array(shoulder or (tip[0], 2000)) - tip
    along /= np.linalg.norm(along)
    image = image.copy()
    for start, end, width, colour in ((0, 60, 44, skin), (70, 200, 90, skin), (220, 2000, 100, sleeve)):
        ends = [(tip + along * distance).round().astype(int).tolist() for distance in (start, end)]
        cv2.line(image, *ends, colour, width, cv2.LINE_AA)
    return image


def with_figure(image, centre, turn_deg=0):
    """A copy of figure 6, with its badge at `centre`."""
    at = pixel_of("figure-6", MOVED).astype(float)
    move = cv2.getRotationMatrix2D(tuple(at), turn_deg, 1)
    move[:, 2] += centre - at
    moved = cv2.warpAffine(still(MOVED), move, image.shape[1::-1])
    disc = cv2.circle(np.zeros(image.shape[:2], np.uint8), np.round(centre).astype(int).tolist(), 20, 1, -1)
    return cv2.copyTo(moved, disc, image.copy())


def with_bare_ground(image, bounds_mm):
    """That part of the table tiled over with an empty piece of the baseplate."""
    left, near, right, far = bounds_mm
    corners = CAMERA.pixel_from_table([(x, y, 0) for x in (left, right) for y in (near, far)]).astype(int)
    (x0, y0), (x1, y1) = corners.min(axis=0), corners.max(axis=0)
    spots = CAMERA.table_from_pixel(np.dstack(np.meshgrid(range(x0, x1), range(y0, y1))))
    donors = CAMERA.pixel_from_table(np.dstack([spots % 32 + (288, 240), np.zeros(spots.shape[:2])]))
    image = image.copy()
    image[y0:y1, x0:x1] = cv2.remap(image, donors.astype(np.float32), None, cv2.INTER_LINEAR)
    return image


class Stage:
    def __init__(self, rest=START, image=None, pieces=None):
        pieces = CITY.pieces() if pieces is None else pieces
        if image is None and pieces == CITY.pieces():
            image, scan = still(rest), scan_at(rest)
        else:
            image = still(rest) if image is None else image
            scan = survey(image, CITY.true_calibration(), pieces)
        self.tracker, self._frames = Tracker(pieces, CITY.setup(), scan, image), 0
        self.first = {unit.name: unit for unit in self.tracker.feed(image, 0.0).units}
        self.reports, self.states = [], set()

    def play(self, scene, seconds):
        """`scene` is a picture, or gives one for the seconds since this call. Ten frames a second."""
        for step in range(round(seconds * 10)):
            self._frames += 1
            image = scene(step / 10) if callable(scene) else scene
            if image.shape == (720, 1280, 3):
                image = cv2.add(image, _grain()[self._frames % 20 :][:720])
            if report := self.tracker.feed(image, self._frames / 10):
                self.reports.append(report)
            self.states.add(self.tracker.state)

    @property
    def units(self):
        return {unit.name: unit for unit in self.tracker.scan.units}

    @property
    def ever_changed(self):
        """Who has been reported as anything but what they first were."""
        tables = [{unit.name: unit for unit in report.units} for report in self.reports]
        return {
            name for table in tables for name in table | self.first if table.get(name) != self.first.get(name)
        }

    @property
    def offers(self):
        return [report.changed_walls for report in self.reports if report.changed_walls is not None]
