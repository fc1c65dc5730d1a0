"""Heights with no help from the scenery, handheld photos, and spoilt colours."""

import cmath
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.photos import units_in
from tests.vision.playroom import PIECES, covered, off_mm, placed, truly
from vision.badges import BadgeReader
from vision.badges.assign import Sighted
from vision.badges.badge import Badge, size_at
from vision.badges.crossing import crossed
from vision.badges.feet import stance
from vision.badges.legs import leg_costs
from vision.codes import turns
from vision.things import Mount, Piece

ON_THE_CAN = ("figure-1", "figure-6")


def read(photo, image=None):
    return BadgeReader(PIECES).read(photo.image if image is None else image, photo.calibration)


@pytest.mark.parametrize("name", ["photo.jpg", "phone-1.jpg", "phone-5.jpg"])
def test_one_picture_tells_the_ground_from_the_top_of_a_can(name):
    reading, truth = read(placed(name)), truly()
    assert len(reading.units) >= 9
    for unit in reading.units:
        error_mm = reading.height_error_mm[unit.name]
        if unit.name in ON_THE_CAN:
            assert abs(unit.z_mm - truth[unit.name].z_mm) < min(12, 2.5 * error_mm)
        else:
            assert (unit.z_mm, off_mm(unit, truth[unit.name]) < 1) == (0, True)


def test_the_legs_tell_how_high_a_figure_stands_where_its_badges_size_misleads():
    misses_mm, steps_mm = [], np.arange(-45.0, 46)
    for name in ("phone-2.jpg", "phone-4.jpg", "phone-7.jpg"):
        photo = placed(name)
        camera, truth = photo.calibration.camera, truly()
        for piece in (each for each in PIECES if units_in(name)[each.name]["readable"] and not each.hull_mm):
            real, mount = truth[piece.name], piece.badge
            heading, below_lens = math.radians(real.heading_deg), complex(*camera.position_mm[:2])
            spot = complex(real.x_mm, real.y_mm) + complex(*mount.offset_mm) * cmath.rect(1, heading)
            spot = below_lens + (spot - below_lens) * size_at(camera, real.z_mm + mount.height_mm)
            for wrong_mm in (-20, 20):
                size = size_at(camera, real.z_mm + mount.height_mm + wrong_mm)
                badge = Badge(mount.code, spot, heading, size, 0.03, 0.4, False, 0.0)
                heights_mm = real.z_mm + steps_mm
                costs = leg_costs(photo.image, camera, badge, mount, heights_mm)
                costs += badge.size_misfit(camera, heights_mm + mount.height_mm)
                misses_mm.append(abs(steps_mm[costs.argmin()]))
    assert len(misses_mm) > 40
    assert np.median(misses_mm) < 10


def test_legs_that_do_not_show_say_nothing():
    photo, mount = placed("phone-2.jpg"), Mount("RYBW", 44.8)
    badge, plain = Badge("RYBW", 400 + 250j, 0.0, 1.0, 0.01, 0.4, False, 0.0), np.full_like(photo.image, 90)
    assert leg_costs(plain, photo.calibration.camera, badge, mount, np.arange(30.0)) == pytest.approx(0)


def test_a_photo_from_low_down_gives_no_unit_far_from_its_place():
    reading, truth = read(placed("phone-3.jpg")), truly()
    assert len(reading.units) >= 5
    assert all(off_mm(unit, truth[unit.name]) < 8 for unit in reading.units)


def test_the_ground_is_in_doubt_where_size_and_studs_speak_against_it_and_no_floor_is_known():
    camera, piece = placed("phone-3.jpg").calibration.camera, Piece("Ace", Mount("RYBW", 44.8))
    badge = Badge("RYBW", 400 + 250j, 0.0, size_at(camera, 44.8 + 20), 0.015, 0.4, False, 0.0)
    stands = stance(badge, piece, camera, [], True, [lambda heights_mm: 4.0 * (heights_mm < 5)])
    assert stands.z_mm == 0
    assert stands.error_mm == pytest.approx(10, abs=1)


def test_several_photos_give_exact_places_and_the_units_that_the_first_hides():
    truth = truly()
    first = covered(placed("phone-1.jpg"), truth["figure-4"])
    assert "figure-4" not in {unit.name for unit in read(first).units}
    reading = BadgeReader(PIECES).read_together([first, placed("phone-5.jpg"), placed("photo.jpg")])
    assert [unit.name for unit in reading.units] == list(truth)
    for unit in reading.units:
        assert off_mm(unit, truth[unit.name]) < 1
        assert unit.z_mm == pytest.approx(truth[unit.name].z_mm, abs=1.5)


def test_rays_that_meet_outweigh_the_size_of_a_badge_that_glare_has_shrunk():
    spot, z_mm, pictures = 300 + 250j, 96.0, []
    for name in ("photo.jpg", "phone-1.jpg", "phone-4.jpg", "phone-6.jpg", "phone-7.jpg"):
        camera = placed(name).calibration.camera
        size, below_lens = size_at(camera, z_mm), complex(*camera.position_mm[:2])
        shrunk = 0.88 if name == "photo.jpg" else 1
        badge = Badge("RYBW", below_lens + (spot - below_lens) * size, 0, size * shrunk, 0.012, 0.4, False, 0)
        pictures.append(Sighted(placed(name), [badge]))
    [badge] = crossed(pictures)[0].sure
    assert badge.height_mm(placed("photo.jpg").calibration.camera)[0] == pytest.approx(z_mm, abs=1)


def test_a_figure_moved_between_photos_is_where_the_first_has_it():
    later = [placed("turn-1.jpg"), placed("turn-2.jpg")]
    assert off_mm(truly()["figure-7"], truly("turn-1.jpg")["figure-7"]) > 30
    reading = BadgeReader(PIECES).read_together([placed("phone-1.jpg"), *later])
    shown = [unit for unit in reading.units if units_in("phone-1.jpg")[unit.name]["readable"]]
    assert "figure-7" in {unit.name for unit in shown}
    assert all(off_mm(unit, truly()[unit.name]) < 1 for unit in shown)


@pytest.mark.parametrize("quality", [70, 75, 90])
def test_saving_a_photo_again_moves_nobody(quality):
    photo = placed("photo.jpg")
    again = cv2.imdecode(
        cv2.imencode(".jpg", photo.image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR
    )
    for before, after in zip(read(photo).units, read(photo, again).units, strict=True):
        assert off_mm(before, after) < (1.0 if before.z_mm else 0.3)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda image: image[..., ::-1].copy(), "red and blue swapped"),
        (lambda image: (image * np.array([0.55, 1, 0.55])).astype(np.uint8), "colour cast"),
        (lambda image: (image * np.array([1, 0.6, 1])).astype(np.uint8), "colour cast"),
    ],
    ids=["swapped", "green", "magenta"],
)
def test_spoilt_colours_are_read_through_and_named(spoil, cause):
    photo = placed("photo.jpg")
    reading = read(photo, spoil(photo.image))
    assert not reading.mirrored
    assert cause in reading.advice[0]
    assert len(reading.units) >= 9
    assert all(off_mm(unit, truly()[unit.name]) < 4 for unit in reading.units)


def green(image):
    """As a camera sends its first frames, with no colour signal."""
    levels = cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb)
    levels[..., 1:] = 0
    return cv2.cvtColor(levels, cv2.COLOR_YCrCb2BGR)


def test_a_green_first_frame_names_the_colours_and_teaches_nothing():
    photo, reader = placed("photo.jpg"), BadgeReader(PIECES)
    reading = reader.read(green(photo.image), photo.calibration)
    assert (reading.units, reading.mirrored) == ((), False)
    assert "colours" in reading.advice[0]
    assert reader.read(photo.image, photo.calibration) == read(photo)


def test_the_size_of_the_printed_or_built_badges_is_learnt_from_those_on_the_ground():
    photo = placed("photo.jpg")
    # Mounts that are all told 8 mm too low make every badge look 1% too large.
    pieces = [replace(each, badge=replace(each.badge, height_mm=each.badge.height_mm - 8)) for each in PIECES]
    units = BadgeReader(pieces).read(photo.image, photo.calibration).units
    assert {unit.name for unit in units if unit.z_mm} == set(ON_THE_CAN)
    assert all(math.isclose(unit.z_mm, truly()[unit.name].z_mm, abs_tol=8) for unit in units)


def test_figures_in_no_roster_stand_at_their_true_heights_also_where_the_first_photo_hides_them():
    truth = truly()
    photos = [covered(placed("phone-1.jpg"), truth["figure-4"]), placed("phone-5.jpg"), placed("photo.jpg")]
    reading = BadgeReader().read_together(photos)
    figures, pixels = reading.unnamed, {badge.code: badge.pixel for badge in reading.strangers}
    assert len(figures) == len(reading.strangers) == len(truth)
    for piece in (piece for piece in PIECES if piece.name in truth):
        real = truth[piece.name]
        top_mm = (real.x_mm, real.y_mm, real.z_mm + piece.badge.height_mm)
        pixel = photos[0].calibration.camera.pixel_from_table(top_mm)
        # On the badge: a hidden one is placed as a hat, and a helmet is 4 mm higher.
        assert math.dist(pixels[min(turns(piece.badge.code))], pixel) < photos[0].calibration.stud_px / 2
    for real in truth.values():
        figure = min(figures, key=lambda figure: off_mm(figure, real))
        assert off_mm(figure, real) < 1
        assert figure.z_mm == pytest.approx(real.z_mm, abs=5)  # some wear their badges on helmets
