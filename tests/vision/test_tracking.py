"""Pieces and hands."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.stage import (
    CITY,
    MOVED,
    REMOVED,
    Stage,
    miss_mm,
    pixel_of,
    still,
    with_arm,
    with_bare_ground,
    with_figure,
)
from vision.sources import read_video
from vision.things import CameraState, Wall
from vision.tracking import Tracker

GROUND = (140, 134, 128)
CLEAR_SPOT = np.array([600, 380])


def turn_deg(one, other):
    return abs((one - other + 180) % 360 - 180)


def test_the_rendered_game_is_followed_with_one_prompt_report_for_each_move(monkeypatch):
    def search(*told):
        pytest.fail("pieces explain every change, also the move just before the bump")

    monkeypatch.setattr("vision.tracking.rebuilding.find_walls", search)
    tracker, tables, states = Tracker(CITY.pieces(), CITY.setup()), [], set()
    for t_s, image in read_video(CITY.folder / "game.mp4"):
        report = tracker.feed(image, t_s)
        states.add(tracker.state)
        if report and (not tables or report.units != tables[-1].units):
            tables.append(report)
        assert not report or report.changed_walls is None
    assert states == {CameraState.STILL, CameraState.HAND, CameraState.MOVED}
    rests = [rest for rest in CITY.truth["rests"] if rest["after"] not in ("hover", "bump")]
    for report, rest in zip(tables, rests, strict=True):
        assert -0.45 < report.t_s - rest["from_s"] < (1.5 if rest["after"] == "remove" else 0.5)
        known = {unit["name"]: unit for unit in rest["units"]}
        assert {unit.name for unit in report.units if unit.seen} == set(known)
        for unit in report.units:
            real = known[unit.name]
            assert math.dist((unit.x_mm, unit.y_mm), (real["x_mm"], real["y_mm"])) < 4
            assert turn_deg(unit.heading_deg, real["heading_deg"]) < 8
            assert turn_deg(unit.turret_heading_deg or 0, real.get("turret_heading_deg", 0)) < 8


@pytest.mark.parametrize("skin", [(105, 130, 175), (40, 50, 75), GROUND], ids=["light", "dark", "grey glove"])
def test_a_hand_lying_quite_still_on_pieces_only_hides_them(skin):
    stage = Stage()
    covered = with_arm(still(), pixel_of("figure-7"), skin=skin)
    stage.play(covered, 7)
    assert stage.units["figure-7"] == replace(stage.first["figure-7"], seen=False)
    assert all(len(report.units) == len(stage.first) for report in stage.reports)
    stage.play(still(), 1)
    assert (stage.units, stage.tracker.state, stage.offers) == (stage.first, CameraState.STILL, [])


def test_a_piece_held_in_the_air_is_not_at_rest():
    stage = Stage(MOVED)
    lifted = with_bare_ground(still(MOVED), (470, 385, 520, 440))
    held = with_figure(with_arm(lifted, CLEAR_SPOT + np.array([0, 34])), CLEAR_SPOT, turn_deg=30)
    stage.play(held, 3)
    assert stage.tracker.state == CameraState.HAND
    assert stage.units.get("figure-6") in (None, stage.first["figure-6"])
    stage.play(with_figure(lifted, CLEAR_SPOT, turn_deg=30), 0.5)
    assert stage.units["figure-6"].x_mm < 380


def test_a_sliding_piece_is_reported_only_where_it_stops():
    stage = Stage(MOVED)
    lifted = with_bare_ground(still(MOVED), (470, 385, 520, 440))
    stage.play(lambda t_s: with_figure(lifted, CLEAR_SPOT + np.array([20 * t_s, 0]), turn_deg=30), 2)
    stage.play(with_figure(lifted, CLEAR_SPOT + np.array([40, 0]), turn_deg=30), 0.5)
    poses = {unit for report in stage.reports for unit in report.units if unit.name == "figure-6"}
    assert poses == {stage.units["figure-6"]} != {stage.first["figure-6"]}


@pytest.mark.parametrize(("shift_px", "turn", "moves"), [(1, 2, False), (5, 0, True), (0, 12, True)])
def test_a_tremor_is_no_move_but_half_a_stud_or_a_small_turn_is(shift_px, turn, moves):
    stage, at = Stage(MOVED), pixel_of("figure-6", MOVED)
    stage.play(with_arm(still(MOVED), at, shoulder=(760, -900)), 0.3)
    stage.play(with_figure(still(MOVED), at + np.array([shift_px, 0]), turn_deg=turn), 1)
    assert stage.ever_changed == ({"figure-6"} if moves else set())


def test_an_elbow_a_die_and_a_phone_elsewhere_hold_nothing_up():
    def untidy(rest):
        def scene(t_s):
            image = with_arm(still(rest), (900 + 60 * t_s % 12, 520))
            cv2.rectangle(image, (500, 570), (680, 660), (20, 20, 25 + int(500 * t_s) % 200), -1)
            corner = np.array([560 + int(50 * t_s), 340])
            return cv2.rectangle(image, corner.tolist(), (corner + 18).tolist(), (240, 240, 240), -1)

        return scene

    stage = Stage()
    stage.play(untidy(0), 1)
    stage.play(untidy(MOVED), 0.5)
    assert miss_mm(stage.units["figure-6"], MOVED) < 2
    stage.play(untidy(REMOVED), 1.6)
    assert "figure-2" not in stage.units
    assert (stage.ever_changed, stage.offers) == ({"figure-6", "figure-2"}, [])
    assert stage.tracker.state == CameraState.HAND


def toppled(image):
    x, y = pixel_of("figure-6", MOVED).tolist()
    image = with_bare_ground(image, (470, 385, 520, 440))
    for start, end, colour in ((0, 18, (120, 50, 30)), (18, 34, (40, 40, 170)), (34, 46, (40, 190, 220))):
        cv2.rectangle(image, (x + start - 5, y), (x + end - 5, y + 16), colour, -1)
    return image


def roofed(colour):
    corner = pixel_of("figure-6", MOVED) - (28, 50)
    return lambda image: cv2.rectangle(image, corner.tolist(), (corner + 90).tolist(), colour, -1)


@pytest.mark.parametrize(
    "mishap", [toppled, roofed((40, 40, 150)), roofed(GROUND)], ids=["toppled", "red", "grey"]
)
def test_a_toppled_or_covered_unit_keeps_its_place_until_its_spot_is_plainly_empty(mishap):
    stage = Stage(MOVED)
    stage.play(mishap(still(MOVED)), 2)
    assert stage.units["figure-6"] == replace(stage.first["figure-6"], seen=False)
    stage.play(with_bare_ground(still(MOVED), (470, 385, 520, 440)), 2)
    assert "figure-6" not in stage.units
    assert stage.ever_changed == {"figure-6"}


@pytest.mark.parametrize("away_px", [(0, 0), (30, -25), (36, 20)])
def test_a_unit_is_gone_when_another_is_put_down_in_its_place_or_casts_a_shadow_there(away_px):
    stage, image = Stage(MOVED), with_bare_ground(still(REMOVED), (470, 385, 520, 440))
    at = pixel_of("figure-2", MOVED) + away_px
    shadow = cv2.line(np.zeros(image.shape[:2], np.uint8), at.tolist(), np.add(at, (-35, 25)).tolist(), 1, 20)
    image[shadow > 0] //= 3
    stage.play(with_figure(image, at), 2)
    assert "figure-2" not in stage.units
    assert stage.ever_changed == {"figure-2", "figure-6"}


def test_an_unseen_unit_is_gone_once_what_lay_beside_its_spot_is_taken_away():
    stage, corner = Stage(MOVED), np.add(pixel_of("figure-2", MOVED), (36, -14))
    stage.play(cv2.rectangle(still(REMOVED), corner.tolist(), (corner + 24).tolist(), (40, 40, 170), -1), 2)
    assert not stage.units["figure-2"].seen
    stage.play(still(REMOVED), 2)
    assert "figure-2" not in stage.units


def test_a_second_copy_of_a_badge_does_not_move_the_unit():
    stage = Stage(MOVED)
    stage.play(with_figure(still(MOVED), CLEAR_SPOT, turn_deg=30), 1.5)
    assert stage.ever_changed == set()


def test_a_unit_missed_by_the_first_scan_is_picked_up():
    scan = Stage().tracker.scan
    tracker = Tracker(CITY.pieces(), CITY.setup(), replace(scan, units=scan.units[1:]), still())
    reports = [report for step in range(30) if (report := tracker.feed(still(), step / 10))]
    assert scan.units[0].name not in [unit.name for unit in reports[0].units]
    assert miss_mm(reports[-1].units[0], 0) < 3
    assert reports[-1].units[1:] == scan.units[1:]


def stranger_at(stage, pixel):
    return any(math.dist(stranger.pixel, pixel) < 8 for stranger in stage.tracker.scan.strangers)


def test_a_stranger_is_followed_and_becomes_a_unit_when_enrolled():
    stage = Stage(pieces=tuple(piece for piece in CITY.pieces() if piece.name != "figure-6"))
    assert stranger_at(stage, pixel_of("figure-6"))
    stage.play(still(MOVED), 1)
    assert stranger_at(stage, pixel_of("figure-6", MOVED))
    assert not stranger_at(stage, pixel_of("figure-6"))
    stage.tracker.set_pieces([piece for piece in CITY.pieces() if piece.name != "figure-8"])
    stage.play(still(MOVED), 0.5)
    assert miss_mm(stage.units["figure-6"], MOVED) < 2
    assert not stranger_at(stage, pixel_of("figure-6", MOVED))
    assert stage.ever_changed == {"figure-6", "figure-8"}


def test_a_corrected_mount_gives_a_fresh_pose():
    stage = Stage()
    stage.tracker.set_pieces(
        [
            replace(piece, badge=replace(piece.badge, offset_mm=(-20, 0)))
            if piece.name == "figure-5"
            else piece
            for piece in CITY.pieces()
        ]
    )
    stage.play(still(), 0.5)
    assert miss_mm(stage.units["figure-5"], 0) == pytest.approx(20, abs=2)
    assert stage.ever_changed == {"figure-5"}


def test_editing_a_platform_moves_only_who_stands_on_it():
    stage = Stage()
    walls = stage.tracker.scan.walls
    stage.tracker.set_walls([replace(w, height_mm=38.4) if w.height_mm == 28.8 else w for w in walls])
    stage.play(still(), 0.5)
    assert stage.units["figure-1"].z_mm == pytest.approx(38.4)
    assert stage.ever_changed == {"figure-1"}


def has_the_wall(walls):
    return any(cv2.pointPolygonTest(np.float32(wall.footprint_mm), (128, 400), False) > 0 for wall in walls)


def test_a_wall_taken_down_or_built_is_offered_once_and_players_walls_are_kept():
    stage, razed = Stage(), with_bare_ground(still(), (100, 304, 192, 472))
    drawn = Wall(((560.0, 40.0), (640.0, 40.0), (640.0, 56.0), (560.0, 56.0)), 19.2)
    stage.tracker.set_walls([*stage.tracker.scan.walls, drawn])
    stage.play(razed, 3)
    (offer,) = stage.offers
    assert not has_the_wall(offer)
    assert has_the_wall(stage.tracker.scan.walls)
    assert any(set(wall.footprint_mm) == set(drawn.footprint_mm) for wall in offer)
    stage.tracker.set_walls(offer)
    stage.play(still(), 3)
    assert [has_the_wall(offer) for offer in stage.offers] == [False, True]
    assert stage.ever_changed == set()
