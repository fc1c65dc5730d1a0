"""The rendered tables in tests/tables, with their truth."""

import json
import tomllib
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.result import Calibration
from vision.things import Mount, Piece, Setup, Wall, WallTap

TABLES = Path(__file__).parent / "tables"


class Rendered:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.truth = json.loads((self.folder / "truth.json").read_text())
        self.told = json.loads((self.folder / "setup.json").read_text())
        self.roster = tomllib.loads((self.folder / "roster.toml").read_text())["unit"]
        if (self.folder / "photo.jpg").exists():
            self.image = cv2.imread(str(self.folder / "photo.jpg"))
        else:
            self.image = cv2.VideoCapture(str(self.folder / "game.mp4")).read()[1]

    def setup(self, taps=False):
        corners = self.told.get("corners_px")
        tapped = self.told.get("wall_taps", []) if taps or corners else []
        return Setup(
            self.told["camera_height_mm"],
            corners and tuple(map(tuple, corners)),
            corners and tuple(self.told["size_mm"]),
            tuple(WallTap(tuple(tap["px"]), tap["bricks"]) for tap in tapped),
        )

    def pieces(self):
        def mount(unit, code, height, offset):
            forward, left = unit.get(offset, (0, 0))
            return Mount(unit[code], unit[height], (forward * 8.0, left * 8.0)) if code in unit else None

        return tuple(
            Piece(
                unit["name"],
                mount(unit, "badge", "badge_height_mm", "badge_offset_studs"),
                tuple(8.0 * studs for studs in unit["hull_studs"]) if "hull_studs" in unit else None,
                mount(unit, "turret_badge", "turret_badge_height_mm", "turret_offset_studs"),
            )
            for unit in self.roster
        )

    def true_calibration(self):
        known, (width, depth) = self.truth["camera"], self.truth["table_mm"]
        matrix = np.array(known["matrix"])
        camera = Camera(
            self.image.shape[1::-1],
            matrix[0, 0],
            tuple(matrix[:2, 2]),
            tuple(known["distortion"][:2]),
            np.array(known["rotation"]),
            np.array(known["position_mm"]),
        )
        left, right = camera.pixel_from_table([(width / 2 + x, depth / 2, 0) for x in (-4, 4)])
        outline = ((0, 0), (width, 0), (width, depth), (0, depth))
        studded = "corners_px" not in self.told
        return Calibration(camera, (width, depth), outline, studded, float(np.hypot(*(right - left))), 0.0)

    def true_walls(self):
        return tuple(Wall(tuple(map(tuple, w["footprint_mm"])), w["height_mm"]) for w in self.truth["walls"])


@cache
def rendered(name):
    return Rendered(TABLES / name)
