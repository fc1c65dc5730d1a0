"""The camera's session, stepped with pictures: no thread, no clock and no server."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from calibration.result import PlacedPhoto
from server.camera import live_table
from server.camera.map_picture import MapPicture
from server.camera.reference import ReferencePicture, stored
from server.camera.report import CameraChoice, CameraPlan, Phase
from server.camera.session import CameraSession
from server.convert import walls_of
from tests import photos
from tests.rendered import rendered
from tests.server.test_setup_portraits import phone_photo
from vision.things import Scan, Wall
from vision.walls import footprint

CITY = rendered("game-city")
CHOICE = CameraChoice("Pretend", setup=CITY.setup())
BLANK = np.full((360, 640, 3), 120, np.uint8)


class Stepped:
    def __init__(self, plan):
        self.session, self.clock = CameraSession(), itertools.count(0, 0.2)
        self.session.follow(plan)
        self.session.connect("Pretend")

    def show(self, image, steps=4):
        for _ in range(steps):
            self.session.step(image, next(self.clock))
        return self.session.report


def test_its_phases():
    session = CameraSession()
    assert session.phase is Phase.OFF
    session.follow(CameraPlan(CameraChoice("Pretend")))
    assert (session.phase, session.report.settled) == (Phase.OPENING, False)
    session.lose("It is unplugged.")
    assert (session.phase, session.report.problem) == (Phase.LOST, "It is unplugged.")
    session.connect("Pretend")
    assert (session.phase, session.report.problem) == (Phase.PREVIEW, "")

    stepped = Stepped(CameraPlan(CHOICE, pieces=CITY.pieces()))
    report = stepped.show(BLANK, 1)
    assert (report.phase, report.settled, bool(report.problem)) == (Phase.SEARCHING, False, True)
    assert stepped.show(BLANK, 1).settled  # the same picture will be no better
    report = stepped.show(CITY.image, 14)
    assert (report.phase, report.settled, report.problem) == (Phase.TRACKING, True, "")
    assert report.scan.calibration.size_mm == (768, 512)

    # A frame that the tracker lets pass, or cannot place, is never shown to phones.
    picture, room = MapPicture(), cv2.resize(rendered("kitchen").image, CITY.image.shape[1::-1])
    assert picture.news(report, (), 0)
    for step in range(1, 12):
        stepped.session.step(room, 3.0 + step / 50)
        assert picture.news(stepped.session.report, (), 10 * step) is None


def test_a_bug_is_not_passed_off_as_advice(monkeypatch):
    monkeypatch.setattr(live_table, "calibrate", lambda *_: int("a bug"))
    with pytest.raises(ValueError, match="invalid literal"):
        Stepped(CameraPlan(CHOICE)).show(CITY.image, 1)


@pytest.fixture
def saved(monkeypatch):
    """A plan for the city as it truly is, whose scan is taken for granted."""
    calibration, walls = CITY.true_calibration(), CITY.true_walls()
    photo = PlacedPhoto(CITY.image, calibration)
    reference = ReferencePicture(**dict(stored(photo, walls)), walls=walls_of(walls))
    monkeypatch.setattr(live_table, "find_saved", lambda *_: calibration)
    monkeypatch.setattr(live_table, "survey", lambda *_, **__: Scan(calibration, walls, ()))
    return CameraPlan(CHOICE, reference, CITY.pieces(), walls, (photo,), game=1)


def test_it_is_not_settled_until_newly_enrolled_units_are_found(saved):
    stepped = Stepped(replace(saved, pieces=()))
    assert stepped.show(CITY.image).settled
    stepped.session.follow(saved)
    stepped.clock = itertools.count(0.61, 0.03)  # the tracker lets most of these frames pass
    while not stepped.show(CITY.image, 1).settled:
        pass
    assert len(stepped.session.report.scan.units) >= 12


def two_lone_walls():
    lone = [
        w
        for w in CITY.true_walls()
        if sum(footprint(w).distance(footprint(o)) < 30 for o in CITY.true_walls()) == 1
    ]
    first = lone[0]
    second = max(lone, key=lambda wall: footprint(wall).distance(footprint(first)))
    return first, second


def without(image, wall):
    """Bare baseplate is copied over it, from a whole number of studs away."""
    camera = CITY.true_calibration().camera
    taken = shapely.union_all([footprint(w) for w in CITY.true_walls()]).buffer(25)
    taken |= shapely.MultiPoint([(u["x_mm"], u["y_mm"]) for u in CITY.truth["rests"][0]["units"]]).buffer(40)
    patch = footprint(wall).buffer(22)
    free = shapely.box(0, 0, 768, 512) - taken
    shifts = sorted(itertools.product(range(-400, 401, 8), repeat=2), key=lambda shift: math.hypot(*shift))
    shift = next(s for s in shifts if free.contains(shapely.affinity.translate(patch, *s)))
    mask = np.zeros(image.shape[:2], np.uint8)
    ring = np.pad(shapely.get_coordinates(patch), ((0, 0), (0, 1)))
    cv2.fillPoly(mask, [camera.pixel_from_table(ring).astype(np.int32)], 1)
    rows, columns = np.nonzero(mask)
    spots = camera.table_from_pixel(np.column_stack([columns, rows])) + shift
    x, y = np.rint(camera.pixel_from_table(np.pad(spots, ((0, 0), (0, 1))))).astype(int).T
    result = image.copy()
    result[rows, columns] = CITY.image[y, x]
    return result


def stands(wall, walls):
    return shapely.union_all([footprint(w) for w in walls]).contains(footprint(wall).representative_point())


def test_only_what_was_rebuilt_while_it_was_off_is_proposed_and_corrections_stay(saved):
    built, missed = two_lone_walls()
    drawn, others = Wall(((2, 2), (18, 2), (18, 18), (2, 18)), 96.0), set(saved.walls) - {built, missed}
    then = stored(replace(saved.photos[0], image=without(CITY.image, built)), ())
    reference = ReferencePicture(**dict(then), walls=walls_of(others))
    stepped = Stepped(replace(saved, reference=reference, walls=(*others, drawn)))
    proposal = stepped.show((CITY.image * 0.8).astype(np.uint8)).proposal
    # The scan of that day missed a wall that its picture shows: the host left it so, and it is no news.
    assert [stands(wall, proposal) for wall in (built, drawn, missed)] == [True, True, False]


def test_a_declined_wall_is_not_part_of_the_next_proposal(saved):
    first, second = two_lone_walls()
    stepped = Stepped(saved)
    assert stepped.show(CITY.image).proposal is None
    one_gone = without(CITY.image, first)
    assert not stands(first, stepped.show(one_gone, 20).proposal)
    stepped.session.close_proposal()
    assert stepped.show(one_gone, 10).proposal is None
    proposal = stepped.show(without(one_gone, second), 20).proposal
    assert (stands(first, proposal), stands(second, proposal)) == (True, False)


def test_a_snap_places_only_what_the_webcam_cannot_see(monkeypatch):
    table = rendered("homemade")
    calibration, hidden = table.true_calibration(), photos.units_in("phone-1.jpg")["figure-7"]
    webcam = table.image.copy()
    badge_px = calibration.camera.pixel_from_table((*photos.spot(hidden), 45)).astype(int).tolist()
    cv2.circle(webcam, badge_px, 30, (90, 90, 90), -1)
    first = PlacedPhoto(webcam, calibration)
    monkeypatch.setattr(live_table, "find_saved", lambda *_: calibration)
    monkeypatch.setattr(live_table, "survey", lambda *_, **__: Scan(calibration, (), ()))
    reference = ReferencePicture(**dict(stored(first, ())), walls=())
    choice = CameraChoice("Pretend", setup=table.setup())
    stepped = Stepped(CameraPlan(choice, reference, table.pieces(), (), (first,), game=1))
    before = {unit.name: unit for unit in stepped.show(webcam).scan.units}
    assert "figure-7" not in before

    placed = replace(calibration, camera=photos.true_camera("turn-1.jpg"))
    snap = stepped.session.snap(PlacedPhoto(cv2.imread(str(photos.FOLDER / "turn-1.jpg")), placed))
    after = {unit.name: unit for unit in stepped.show(webcam).scan.units}
    assert ("figure-7" in snap.moved, "figure-8" in snap.moved) == (True, False)
    assert {name: after[name] for name in before} == before
    truth = photos.spot(photos.units_in("turn-1.jpg")["figure-7"])
    assert math.dist((after["figure-7"].x_mm, after["figure-7"].y_mm), truth) < 4

    # Once the webcam sees it, the webcam is believed again.
    [again] = [unit for unit in stepped.show(table.image, 20).scan.units if unit.name == "figure-7"]
    assert math.dist((again.x_mm, again.y_mm), photos.spot(hidden)) < 4


def test_spoilt_colours_are_named_for_as_long_as_they_last_and_a_green_start_is_not_scanned():
    stepped = Stepped(CameraPlan(CHOICE, pieces=CITY.pieces()))
    assert stepped.show((CITY.image * (0.05, 1, 0.05)).astype(np.uint8), 5).scan is None
    [advice] = stepped.show(CITY.image[..., ::-1].copy(), 14).advice
    assert advice.startswith("The picture's colours have red and blue swapped")
    assert stepped.show(CITY.image, 25).advice == ()


def test_the_next_game_after_a_resumed_one_has_the_units_that_only_the_walk_round_shows():
    first, view = phone_photo(2), phone_photo(6)
    first.image[:, :1000] = 0
    plan = CameraPlan(CameraChoice(""), pieces=rendered("homemade").pieces(), photos=(first, view), game=1)
    session = CameraSession()
    session.follow(plan)
    assert len(session.report.scan.units) < 8
    session.follow(replace(plan, game=None))
    assert len(session.report.scan.units) >= 8
