"""Light, and mishaps of the camera."""

import cv2
import numpy as np
import pytest

from tests.vision.stage import CAMERA, CITY, MOVED, REMOVED, Stage, miss_mm, pixel_of, still, with_arm
from vision.things import CameraState
from vision.tracking import Tracker

ACROSS, DOWN = np.meshgrid(np.linspace(0, 1, 32), np.linspace(0, 1, 72))


def lit(image, gain):
    """`gain` is one number, one for each colour, or a coarse map of either."""
    coarse = np.ones((72, 32, 3), np.float32) * np.float32(gain)
    return cv2.multiply(image, cv2.resize(coarse, image.shape[1::-1]), dtype=cv2.CV_8U)


def shifted(image, x_px, y_px, turn_deg=0):
    move = cv2.getRotationMatrix2D((640, 360), turn_deg, 1)
    move[:, 2] += (x_px, y_px)
    return cv2.warpAffine(image, move, (1280, 720), borderMode=cv2.BORDER_REPLICATE)


DISTURBANCES = {
    "exposure hunts": lambda image, t_s: lit(image, 1 + 0.3 * np.sin(6 * t_s)),
    "a warm lamp comes on at one side": lambda image, t_s: lit(
        image, 0.7 + ACROSS[..., None] * (0.1, 0.35, 0.7)
    ),
    "mains flicker rolls": lambda image, t_s: lit(image, 1 + 0.08 * np.sin(20 * DOWN + 17 * t_s)[..., None]),
    "someone leans over": lambda image, t_s: lit(
        image, 0.8 - 0.2 * np.tanh(12 * (ACROSS - 0.6 + 0.03 * np.sin(5 * t_s)))[..., None]
    ),
    "the boom trembles": lambda image, t_s: shifted(image, 0.5 * np.sin(40 * t_s), 0.3 * np.cos(31 * t_s)),
    "focus drifts": lambda image, t_s: cv2.GaussianBlur(image, (0, 0), 0.8 + 0.4 * np.sin(3 * t_s)),
}


@pytest.mark.parametrize("name", DISTURBANCES)
def test_a_disturbance_invents_no_move_and_delays_none(name):
    stage, disturb = Stage(), DISTURBANCES[name]
    stage.play(lambda t_s: disturb(still(), t_s), 1.5)
    assert stage.ever_changed == set()
    stage.play(lambda t_s: disturb(still(MOVED), 1.5 + t_s), 0.5)
    assert miss_mm(stage.units["figure-6"], MOVED) < 2
    stage.play(lambda t_s: disturb(still(REMOVED), 2 + t_s), 1.6)
    assert "figure-2" not in stage.units
    assert (stage.ever_changed, stage.offers) == ({"figure-6", "figure-2"}, [])
    assert stage.states == {CameraState.STILL}


def test_darkness_loses_nobody_and_a_move_made_in_it_is_seen_afterwards():
    stage = Stage()
    stage.play(lit(still(), 0.08), 4)
    assert (stage.tracker.state, stage.reports) == (CameraState.DARK, [])
    stage.play(still(MOVED), 0.6)
    assert (stage.tracker.state, stage.ever_changed) == (CameraState.STILL, {"figure-6"})


def test_a_lost_camera_is_a_state_and_may_come_back_with_another_size():
    stage = Stage()
    stage.tracker.lose()
    assert stage.tracker.state == CameraState.LOST
    stage.play(cv2.resize(still(MOVED), (1600, 900), interpolation=cv2.INTER_CUBIC), 1.2)
    assert stage.tracker.calibration.camera.size_px == (1600, 900)
    assert miss_mm(stage.units["figure-6"], MOVED) < 2
    assert (stage.tracker.state, stage.ever_changed) == (CameraState.STILL, {"figure-6"})


@pytest.mark.parametrize("bump", [(2, 0, 0), (9.6, 0, 0), (-25, 14, 2)], ids=["slight", "one stud", "hard"])
def test_a_bump_keeps_the_table_frame_and_hides_no_move(bump):
    stage = Stage()
    stage.play(shifted(still(REMOVED), *bump), 2.5)
    assert CameraState.MOVED in stage.states
    assert miss_mm(stage.units["figure-6"], MOVED) < 2
    assert "figure-2" not in stage.units
    assert (stage.ever_changed, stage.offers) == ({"figure-6", "figure-2"}, [])


def test_a_board_nudged_by_a_hand_that_stays_is_found_again():
    stage, (width, depth) = Stage(), CITY.truth["table_mm"]
    rim = CAMERA.pixel_from_table(
        [(-16, -4, 0), (width + 4, -4, 0), (width + 4, depth + 4, 0), (-16, depth + 4, 0)]
    )
    board = cv2.fillPoly(np.zeros((720, 1280), np.uint8), [rim.astype(np.int32)], 1)

    def nudged(rest):
        return cv2.copyTo(shifted(still(rest), 7, -5, 0.5), shifted(board, 7, -5, 0.5), still(rest))

    stage.play(lambda t_s: with_arm(nudged(0), (1000 + 70 * t_s % 14, 430)), 1)
    assert stage.tracker.state != CameraState.MOVED
    stage.play(nudged(MOVED), 2)
    assert miss_mm(stage.units["figure-6"], MOVED) < 2
    assert (stage.tracker.state, stage.ever_changed, stage.offers) == (CameraState.STILL, {"figure-6"}, [])


def test_a_camera_that_looks_away_says_so_and_recovers():
    stage = Stage()
    stage.play(cv2.resize(still()[:, 1130:], (1280, 720)), 1.5)
    assert stage.tracker.state == CameraState.MOVED
    assert "point the camera back" in str(stage.tracker.problem)
    stage.play(still(), 0.5)
    assert (stage.tracker.state, stage.tracker.problem, stage.ever_changed) == (
        CameraState.STILL,
        None,
        set(),
    )


def test_many_arms_are_not_a_moved_camera():
    stage, image = Stage(), still()
    for name in ("vehicle-2", "figure-1", "figure-2", "vehicle-1"):
        image = with_arm(image, pixel_of(name))
    stage.play(image, 1.5)
    assert (stage.states, stage.ever_changed) == ({CameraState.HAND}, set())


def test_a_camera_that_turns_to_mirroring_is_noticed():
    stage = Stage()
    stage.play(cv2.flip(still(), 1), 0.6)
    assert stage.tracker.mirrored
    stage.play(still(), 0.6)
    assert (stage.tracker.mirrored, stage.ever_changed) == (False, set())


def test_a_camera_mirrored_from_the_start_names_nobody():
    tracker = Tracker(CITY.pieces(), CITY.setup())
    assert tracker.feed(cv2.flip(still(), 1), 0.0).units == ()
    assert tracker.mirrored


def test_the_first_scan_waits_for_a_frame_that_will_do():
    tracker = Tracker(CITY.pieces(), CITY.setup())
    assert tracker.feed(np.zeros_like(still()), 0.0) is None
    assert (tracker.state, tracker.scan) == (CameraState.DARK, None)
    assert tracker.problem
    assert len(tracker.feed(still(), 1.0).units) == 13
    assert (tracker.state, tracker.problem) == (CameraState.STILL, None)
