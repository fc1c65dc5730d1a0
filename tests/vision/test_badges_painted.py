"""Scenes that no render holds, painted as flat squares under a known camera."""

import cmath
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.camera import Camera
from calibration.result import Calibration
from vision.badges import BadgeReader
from vision.codes import distance, suggest
from vision.things import Mount, Piece, Sighting, Wall

PLASTIC = {
    "R": (22, 20, 190),
    "Y": (20, 195, 230),
    "G": (55, 115, 10),
    "B": (175, 70, 5),
    "W": (215, 215, 215),
    "K": (28, 25, 24),
    "O": (15, 110, 240),
}
TAN = (120, 160, 180)
BOARD = ((0, 0), (480, 0), (480, 320), (0, 320))
CAMERA = Camera((960, 640), 1000, (480, 320), (0, 0), np.diag([1.0, -1, -1]), np.array([240.0, 160, 600]))
CALIBRATION = Calibration(CAMERA, (480, 320), BOARD, True, 8000 / 600, 0.0)
ANNA = Piece("Anna", Mount("RYBW", 44.8))
TANK = Piece("Tank", Mount("GKRW", 35.2, (-48, 0)), (112, 64), Mount("BOKY", 44.8))


class Painting:
    FINE = 3

    def __init__(self, ground=TAN):
        self.canvas = np.full((640 * self.FINE, 960 * self.FINE, 3), ground, np.uint8)

    def tile(self, letter, centre, z_mm, turn=1):
        corners = [centre + 3.9 * turn * corner for corner in (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j)]
        pixels = CAMERA.pixel_from_table([(corner.real, corner.imag, z_mm) for corner in corners])
        fine = (pixels + 0.5) * self.FINE - 0.5
        cv2.fillConvexPoly(self.canvas, (fine * 16).round().astype(np.int32), PLASTIC[letter], shift=4)

    def badge(self, mount, x_mm, y_mm, heading_deg, z_mm=0.0):
        turn = cmath.rect(1, math.radians(heading_deg))
        centre = complex(x_mm, y_mm) + complex(*mount.offset_mm) * turn
        for letter, cell in zip(mount.code, (4 + 4j, 4 - 4j, -4 - 4j, -4 + 4j), strict=True):
            if letter != " ":
                self.tile(letter, centre + cell * turn, z_mm + mount.height_mm, turn)
        return self

    def studs(self, x0, y0, x1, y1, z_mm=0.0):
        """A plate of the ground's colour, on which each stud shows as its shadow."""
        shade = tuple(0.7 * level for level in TAN)
        corners = CAMERA.pixel_from_table([(x0, y0, z_mm), (x1, y1, z_mm)]) * self.FINE
        cv2.rectangle(self.canvas, *corners.round().astype(int).tolist(), TAN, -1)
        middles = [(x, y, z_mm) for x in range(x0 + 4, x1, 8) for y in range(y0 + 4, y1, 8)]
        for pixel in ((CAMERA.pixel_from_table(middles) + 0.5) * self.FINE - 0.5).round().astype(int):
            cv2.circle(self.canvas, pixel.tolist(), 3 * self.FINE, shade, -1)
        return self

    def glare(self, x_mm, y_mm, colour):
        """Light that a lamp's reflection adds round a hat's badge."""
        x, y = (CAMERA.pixel_from_table((x_mm, y_mm, 44.8)) * self.FINE).astype(int)
        near = self.canvas[y - 90 : y + 90, x - 90 : x + 90]
        near[:] = np.hypot(near, np.array(colour, float)).clip(0, 255)
        return self

    def read(self, *pieces, **told):
        light = cv2.resize(self.canvas.astype(np.float32) ** 2, (960, 640), interpolation=cv2.INTER_AREA)
        image = np.sqrt(cv2.GaussianBlur(light, (0, 0), 0.6)).round().astype(np.uint8)
        image = cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1], cv2.IMREAD_COLOR)
        return BadgeReader(pieces).read(image, CALIBRATION, **told)


def assert_at(unit, x_mm, y_mm, heading_deg, z_mm=0.0):
    assert math.dist((unit.x_mm, unit.y_mm), (x_mm, y_mm)) < 1.5
    assert unit.z_mm == pytest.approx(z_mm)
    assert abs(math.remainder(unit.heading_deg - heading_deg, 360)) < 3


def block(x0, y0, x1, y1, height_mm):
    return Wall(((x0, y0), (x1, y0), (x1, y1), (x0, y1)), height_mm)


@pytest.mark.parametrize("z_mm", [0.0, 38.4])
@pytest.mark.parametrize(
    ("height_mm", "back_mm"), [(44.8, 0), (57.6, 20), (6.4, 20)], ids=["hat", "banner", "base"]
)
def test_every_mount_gives_the_feet(height_mm, back_mm, z_mm):
    piece = Piece("Anna", Mount("RYBW", height_mm, (-back_mm, 0)))
    walls = [block(360, 200, 440, 280, z_mm)] if z_mm else []
    (unit,) = Painting().badge(piece.badge, 401, 243, 205, z_mm).read(piece, walls=walls).units
    assert_at(unit, 401, 243, 205, z_mm)


def test_a_figure_behind_a_wall_is_not_on_it():
    # At the wall's height, the same badge would put the feet right on its top.
    reading = Painting().badge(ANNA.badge, 430, 160, 20).read(ANNA, walls=[block(402, 100, 418, 220, 57.6)])
    assert_at(reading.units[0], 430, 160, 20)


@pytest.mark.parametrize(("x_mm", "z_mm"), [(410, 57.6), (430, 0.0)])
def test_size_tells_the_edge_of_a_tower_from_the_ground_behind_it(x_mm, z_mm):
    painting = Painting().badge(ANNA.badge, x_mm, 160, 20, z_mm)
    assert_at(painting.read(ANNA, walls=[block(340, 100, 418, 220, 57.6)]).units[0], x_mm, 160, 20, z_mm)


def test_figures_standing_on_studs_are_not_taken_for_scenery():
    pieces = [Piece(code, Mount(code, 44.8)) for code in suggest(24)]
    painting = Painting()
    for index, piece in enumerate(pieces):
        painting.badge(piece.badge, 52 + 72 * (index % 6), 48 + 72 * (index // 6), 180 * (index % 2))
    assert len(painting.read(*pieces).units) == 24


def test_a_vehicle_has_two_headings():
    (tank,) = Painting().badge(TANK.badge, 300, 150, 30).badge(TANK.turret, 300, 150, 290).read(TANK).units
    assert_at(tank, 300, 150, 30)
    assert tank.turret_heading_deg == pytest.approx(290, abs=3)


def test_a_turret_taken_off_gives_no_aim():
    (tank,) = Painting().badge(TANK.badge, 300, 150, 30).badge(TANK.turret, 100, 80, 290).read(TANK).units
    assert_at(tank, 300, 150, 30)
    assert tank.turret_heading_deg is None


def test_a_turret_alone_is_only_a_doubt():
    reading = Painting().badge(TANK.turret, 300, 150, 290).read(TANK)
    assert (reading.units, reading.strangers) == ((), ())
    assert [doubt.name for doubt in reading.doubts] == ["Tank"]


def test_a_rider_stands_on_the_roof():
    painting = Painting().badge(ANNA.badge, 400, 160, 75, 28.8)
    known = [Sighting("Tank", 370, 160, 0, 0)]
    assert_at(painting.read(ANNA, TANK, others=known).units[0], 400, 160, 75, 28.8)
    assert_at(painting.badge(TANK.badge, 370, 160, 0).read(ANNA, TANK).units[0], 400, 160, 75, 28.8)


def test_twin_badges_name_nobody():
    reading = Painting().badge(ANNA.badge, 100, 100, 10).badge(ANNA.badge, 300, 200, 70).read(ANNA)
    assert reading.units == ()
    assert [doubt.name for doubt in reading.doubts] == ["Anna", "Anna"]


def test_a_badge_that_is_twice_in_the_roster_names_nobody():
    twin = Piece("Twin", Mount("YBWR", 44.8))
    assert Painting().badge(ANNA.badge, 100, 100, 10).read(ANNA, twin).units == ()


@pytest.mark.parametrize("code", ["OYBW", "ROBW", "RYKW", "RYGW"])
def test_a_badge_one_tile_off_is_a_stranger(code):
    painting = Painting().badge(Mount(code, 44.8), 100, 100, 10).badge(TANK.badge, 300, 150, 30)
    reading = painting.read(ANNA, TANK)
    assert [unit.name for unit in reading.units] == ["Tank"]
    assert [distance(stranger.code, code) for stranger in reading.strangers] == [0]


def test_a_casualty_beside_the_board_is_not_on_it():
    reading = Painting().badge(ANNA.badge, 496, 160, 0).read(ANNA)
    assert reading.units == ()


def test_a_spare_copy_stuck_on_the_board_is_no_unit():
    reading = Painting().badge(Mount("RYBW", 6.4), 200, 128, 90).read(ANNA)
    assert reading.units == ()
    assert "lie on the table" in reading.doubts[0].why


@pytest.mark.parametrize("legs", [False, True])
def test_a_badge_that_looks_a_little_small_is_a_unit_only_if_a_figure_shows_under_it(legs):
    short, painting = Piece("Short", Mount("RYBW", 35.2)), Painting()
    for y_mm in (159, 167) if legs else ():
        painting.tile("K", complex(449, y_mm), 2)
    reading = painting.badge(Mount("RYBW", 19), 455, 163, 0).read(short)  # the size of one that has fallen
    assert len(reading.units) == legs
    assert any("lie on the table" in doubt.why for doubt in reading.doubts) != legs


def test_a_raised_hand_is_enough_of_a_figure_under_a_badge_that_looks_small():
    painting = Painting()
    painting.tile("K", complex(459, 174), 27, turn=0.4)
    (unit,) = painting.badge(Mount("RYBW", 19), 455, 163, 0).read(Piece("Short", Mount("RYBW", 35.2))).units
    assert unit.z_mm == 0


@pytest.mark.parametrize(("floor_mm", "z_mm"), [(0.0, 0.0), (3.2, 0.0), (12.8, 12.8)])
def test_studs_tell_a_low_step_from_the_ground_where_size_cannot(floor_mm, z_mm):
    painting = Painting().studs(0, 0, 480, 320).studs(288, 136, 368, 216, floor_mm)
    painting.badge(ANNA.badge, 328, 176, 20, 13)  # the same size on each
    (unit,) = painting.read(ANNA, walls=[block(40, 40, 56, 120, 28.8)]).units  # the scan missed the step
    assert unit.z_mm == pytest.approx(z_mm, abs=1.5)


def test_a_badge_is_read_through_the_glare_of_a_warm_bulb():
    pieces = [Piece(code, Mount(code, 44.8)) for code in ("RKBW", "GKRW", "BOKY", "YGWB", "KRYG", "WBOG")]
    painting = Painting()
    for index, piece in enumerate(pieces):
        painting.badge(piece.badge, 60 + 70 * index, 160, 20)
    reading = painting.glare(60, 160, (105, 132, 160)).read(*pieces)
    assert [unit.name for unit in reading.units] == [piece.name for piece in pieces]


def test_three_tiles_on_a_green_board_are_no_badge():
    painting = Painting(PLASTIC["G"]).badge(Mount("RYR ", 3.2), 200, 120, 0)
    assert painting.read(Piece("Anna", Mount("RYRG", 44.8))).units == ()
    assert painting.read().strangers == ()


def test_three_tiles_that_look_as_large_as_a_hat_are_no_unit_without_a_figure():
    painting = Painting(PLASTIC["G"]).badge(Mount("RYR ", 44.8), 389.8, 243.8, 0)  # in line with the studs
    reading = painting.read(Piece("Anna", Mount("RYRG", 44.8)))
    assert reading.units == ()
    assert "lie on the table" in reading.doubts[0].why


def test_a_base_with_one_tile_the_colour_of_the_board_is_found():
    piece = Piece("Anna", Mount("RYBG", 6.4, (-20, 0)))
    assert_at(Painting(PLASTIC["G"]).badge(piece.badge, 204, 120, 0).read(piece).units[0], 204, 120, 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_mosaic_of_every_colour_holds_no_unit(seed):
    chance, painting = np.random.default_rng(seed), Painting()
    for column, row in np.ndindex(40, 24):
        painting.tile(chance.choice(list(PLASTIC)), complex(84 + 8 * column, 68 + 8 * row), 3.2)
    assert painting.read(*(Piece(code, Mount(code, 44.8)) for code in suggest(52))).units == ()


def test_a_helmeted_figure_beside_a_wall_of_its_own_height_is_no_tile_on_that_wall():
    # Right under the lens no body shows, and the badge overhangs a top that is as high as itself.
    knight = Piece("Knight", Mount("RYBW", 48.8))
    reading = (
        Painting().badge(knight.badge, 251, 163, 30).read(knight, walls=[block(254, 100, 262, 220, 48.0)])
    )
    assert_at(reading.units[0], 251, 163, 30)


@pytest.mark.parametrize("bottom_mm", [0.0, 57.6], ids=["guessed wall", "arch"])
def test_a_guessed_wall_or_an_arch_does_not_lift_the_figure_under_it(bottom_mm):
    over = replace(
        block(380, 100, 440, 220, 67.2 if bottom_mm else 16), bottom_mm=bottom_mm, guessed=not bottom_mm
    )
    assert_at(Painting().badge(ANNA.badge, 410, 160, 20).read(ANNA, walls=[over]).units[0], 410, 160, 20)


def test_a_figure_on_a_tower_near_the_lens_is_found_and_its_height_measured():
    (unit,) = Painting().badge(ANNA.badge, 300, 180, 20, 160).read(ANNA).units
    assert unit.z_mm == pytest.approx(160, abs=6)
