"""Set-up and play in front of a pretend camera, which shows whatever picture a test hands it."""

import json
import math
import time
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.result import CalibrationError
from rules.games import GAMES
from server.camera import device, loop
from server.camera.live_table import LiveTable
from server.files import parse_roster
from tests.rendered import rendered
from tests.serving import Served, wait_for
from tests.vision.playroom import with_die
from vision.aiming import likelier_height
from vision.sources import CameraInfo, Frame, SourceError, read_video
from vision.sources.live import Connection, LiveSource
from vision.things import Setup

PATIENCE_S = 300
CITY = rendered("game-city")
ROSTER = parse_roster((CITY.folder / "roster.toml").read_bytes(), GAMES["brick-war"].about)
START, MOVED = ({unit["name"]: unit for unit in rest["units"]} for rest in CITY.truth["rests"][:2])
TOLD = {"source": "Pretend", "setup": CITY.setup(), "roster": ROSTER}


class PretendCamera:
    name, advice, lost, is_plugged_in = "Pretend", (), False, True

    def __init__(self):
        self.show(CITY.image)

    def show(self, image):
        self.frame = Frame(0.0, image)

    def open(self, source):
        if not self.is_plugged_in:
            raise SourceError("Pretend is unplugged: plug it in again.")
        self.is_open, self.source = True, source
        return self

    def newest(self):
        return self.frame

    def close(self):
        self.is_open = False


@pytest.fixture
def camera(monkeypatch):
    camera = PretendCamera()
    monkeypatch.setattr(device, "open_source", camera.open)
    for wait in ("device.RETRY_S", "session.RETRY_S", "loop.AFTER_FAULT_S"):
        monkeypatch.setattr(f"server.camera.{wait}", 0.1)
    monkeypatch.setattr("server.setup.routes.camera.list_cameras", lambda: [CameraInfo(0, "Pretend")])
    return camera


@cache
def frame_at(wanted_s):
    return next(image for t_s, image in read_video(CITY.folder / "game.mp4") if t_s > wanted_s)


def after_the_first_move():
    return frame_at(5)


def spot(pose):
    return pose["x_mm"], pose["y_mm"]


def settled(served, path="draft"):
    served.lobby.settled_report(PATIENCE_S)
    return served.client(host=True).get(f"/api/setup/{path}").raise_for_status().json()


def assert_as_at_the_start(poses):
    assert len(poses) >= len(START) - 1
    for name, pose in poses.items():
        assert math.dist(spot(pose), spot(START[name])) < 4, name


def poses_in(draft):
    return {unit["entry"]["name"]: unit["pose"] for unit in draft["units"] if unit["pose"]}


def test_a_game_outlives_faults_and_a_restart_with_the_table_turned_round(
    tmp_path, camera, monkeypatch, caplog
):
    with Served(tmp_path, **TOLD) as served:
        host = served.client(host=True)
        assert_as_at_the_start(
            {name: u["pose"] for name, u in host.game()["state"]["units"].items() if u["pose"]}
        )
        assert host.game()["questions"] == []

        camera.lost = True
        wait_for(lambda: host.view()["camera"]["state"] == "camera lost")
        with monkeypatch.context() as faulty:
            faulty.setattr(LiveTable, "step", lambda *_: int("a bug"))
            camera.show(CITY.image.copy())
            camera.lost = False
            wait_for(lambda: served.lobby.report.problem == loop.FAULT)
        wait_for(lambda: host.view()["camera"]["state"] == "still")
    assert "ValueError: invalid literal" in caplog.text
    assert not camera.is_open

    camera.is_plugged_in = False
    camera.show(cv2.rotate(after_the_first_move(), cv2.ROTATE_180))
    with Served(tmp_path) as served:
        host = served.client(host=True)
        wait_for(lambda: "unplugged" in " ".join(host.view()["camera"]["advice"]))
        camera.is_plugged_in = True
        [ghost] = wait_for(lambda: host.game()["ghosts"], PATIENCE_S)
        assert ghost["unit"] == "figure-6"
        assert math.dist(spot(ghost["seen"]), spot(MOVED["figure-6"])) < 4


def test_a_restart_on_a_table_with_tapped_walls_accuses_nobody_and_proposes_nothing(tmp_path, camera):
    kitchen = rendered("kitchen")
    roster = parse_roster((kitchen.folder / "roster.toml").read_bytes(), GAMES["brick-war"].about)
    camera.show(kitchen.image)
    with Served(tmp_path, source="Pretend", setup=kitchen.setup(), roster=roster) as served:
        before = served.client(host=True).game()
    assert max(unit["pose"]["z_mm"] for unit in before["state"]["units"].values() if unit["pose"]) > 20
    with Served(tmp_path) as served:
        report = served.lobby.settled_report(PATIENCE_S)
        assert report.proposal is None
        served.room.see(report.scan.units)
        after = served.client(host=True).game()
    assert (after["state"], after["questions"], after["ghosts"]) == (before["state"], [], [])


def test_phones_see_only_the_table_and_a_still_one_costs_nothing(tmp_path, camera, monkeypatch):
    monkeypatch.setattr("server.camera.map_picture.EVERY_S", 0)
    with Served(tmp_path, **TOLD) as served:
        phone = served.client(seat="red")
        picture = cv2.imdecode(
            np.frombuffer(phone.get("/api/picture.jpg").content, np.uint8), cv2.IMREAD_COLOR
        )
        assert picture.shape[1] / picture.shape[0] == pytest.approx(768 / 512, abs=0.01)
        assert phone.get("/api/setup/camera.jpg").status_code == 403

        def several_looks():
            looks, newest = [], camera.newest
            with monkeypatch.context() as counting:
                counting.setattr(camera, "newest", lambda: looks.append(1) or newest())
                wait_for(lambda: len(looks) > 5)

        several_looks()  # the first ones may redraw the map, as the tracker takes over
        first = phone.view()["camera"]["picture"]
        camera.show(CITY.image.copy())
        several_looks()
        assert phone.view()["camera"]["picture"] == first
        camera.show(after_the_first_move())
        wait_for(lambda: phone.view()["camera"]["picture"] == first + 1)

        camera.show(cv2.resize(rendered("kitchen").image, CITY.image.shape[1::-1]))  # it now faces the room
        wait_for(lambda: phone.view()["camera"]["state"] == "camera moved")
        assert phone.view()["camera"]["picture"] == first + 1

        monkeypatch.setattr(loop, "HOLD_S", 0)
        camera.show(CITY.image)
        several_looks()
        feeds = []
        monkeypatch.setattr(LiveTable, "step", lambda *_: feeds.append(1))
        several_looks()
        assert not feeds


def test_a_die_that_the_webcam_sees_thrown_reaches_the_room(tmp_path, camera, monkeypatch):
    with Served(tmp_path, **TOLD) as served:
        heard = []
        monkeypatch.setattr(served.room, "see_dice", heard.extend)
        camera.show(with_die(CITY.image, CITY.true_calibration().camera, (370, 255), 5))
        wait_for(lambda: heard, PATIENCE_S)
    assert [die.value for die in heard] == [5]


def test_a_mirrored_camera_is_flipped_and_so_is_another_in_mid_game(tmp_path, camera):
    camera.show(cv2.flip(CITY.image, 1))
    with Served(tmp_path, roster=ROSTER) as served:
        host = served.client(host=True)
        host.put("/api/setup/camera", json={"source": "Pretend"}).raise_for_status()
        assert (
            "Check the unit" in host.put("/api/setup/camera/height", json={"height": "104 m"}).json()["words"]
        )
        host.put("/api/setup/camera/height", json={"height": "41.2 inches"}).raise_for_status()
        assert settled(served, "camera")["looks_mirrored"]
        assert host.post("/api/setup/start").json()["name"] == "mirrored"
        host.post("/api/setup/camera/flip").raise_for_status()
        assert not settled(served, "camera")["looks_mirrored"]
        assert_as_at_the_start(poses_in(settled(served)))

        host.post("/api/setup/start").raise_for_status()
        other = "http://127.0.0.1/video"  # the pretend camera answers to any address
        before = host.game()
        camera.show(cv2.flip(cv2.resize(CITY.image, None, fx=0.9, fy=0.9), 1))
        host.put("/api/setup/camera", json={"source": other}).raise_for_status()
        wait_for(lambda: camera.source == other and host.post("/api/setup/camera/flip").is_success)
        assert settled(served, "camera")["lock"]["size_mm"] == [768, 512]
        assert host.post("/api/setup/camera/scan").json()["name"] == "playing"
        after = host.game()
        assert (after["state"], after["ghosts"]) == (before["state"], [])
    camera.is_plugged_in = False
    with Served(tmp_path) as served:
        assert (served.lobby.rig.source, served.lobby.rig.flipped) == (other, True)


@pytest.mark.parametrize(
    ("told_mm", "meant"), [(840, ""), (700, ""), (84 * 25.4, "84 cm"), (330, "33 inches")]
)
def test_a_height_in_the_wrong_unit_is_noticed(told_mm, meant):
    assert likelier_height(rendered("meadow").true_calibration().camera, told_mm) == meant


def test_enrolled_badges_have_their_true_fronts_and_vehicles_stop_being_walls(tmp_path, camera):
    with Served(tmp_path, source="Pretend", setup=CITY.setup()) as served:
        host, draft = served.client(host=True), settled(served)
        recruits = [recruit for line in draft["recruits"] for recruit in line]
        checked = 0
        for entry in ROSTER:
            for recruit in recruits:
                if (quarters := (recruit["code"] * 2).find(entry.badge)) >= 0:
                    off_deg = recruit["heading_deg"] - 90 * quarters - START[entry.name]["heading_deg"]
                    assert math.cos(math.radians(off_deg)) > 0.95, entry.name
                    checked += 1
        assert checked >= len(ROSTER) - 2

        host.put("/api/setup/table", json=draft["table"]).raise_for_status()
        host.put(
            "/api/setup/army/file", content=(CITY.folder / "roster.toml").read_bytes()
        ).raise_for_status()
        settled(served)
        draft = settled(served)
        assert_as_at_the_start(poses_in(draft))
        assert [unit["pose"]["z_mm"] for unit in draft["units"] if unit["entry"]["hull_studs"]] == [0, 0, 0]


def test_a_saved_table_keeps_its_edits_and_is_found_again(tmp_path, camera):
    with Served(tmp_path / "home", source="Pretend", roster=ROSTER) as served:
        host = served.client(host=True)
        host.put("/api/setup/camera/height", json={"height": "1046mm"})
        table = settled(served)["table"]
        table["areas"] = [
            {"id": "pond", "kind": "water", "team": None, "outline_mm": [[0, 0], [40, 0], [0, 40]]}
        ]
        host.put("/api/setup/table", json=table).raise_for_status()
        host.post("/api/setup/table/save", json={"name": "Old town"}).raise_for_status()
        file = host.get("/api/setup/table/file").content
        assert "Pretend" not in file.decode()
        still = served.lobby.draft.likeness.opened().image
        assert (
            still[:20, :20].max() < 10 < CITY.image[:20, :20].mean()
        )  # what is beside the table is not kept

        host.put("/api/setup/table/plain", json={"size_mm": [500, 500]})
        wait_for(lambda: not camera.is_open)
        camera.show(cv2.rotate(CITY.image, cv2.ROTATE_180))
        host.post("/api/setup/table/load", json={"name": "Old town"}).raise_for_status()
        draft = settled(served)
        assert (draft["table"], draft["walls_rebuilt"]) == (table, False)
        assert_as_at_the_start(poses_in(draft))

        camera.show(rendered("meadow").image)
        host.put("/api/setup/camera/height", json={"height": "840mm"})
        assert "does not look like the saved table" in host.post("/api/setup/start").json()["words"]
        assert settled(served)["table"] == table

    with Served(tmp_path / "away") as served:
        served.client(host=True).put("/api/setup/table/file", content=file).raise_for_status()
        assert settled(served)["table"] == table == json.loads(file)["table"]


def test_the_command_line_is_told_what_went_wrong_and_the_draft_is_kept(tmp_path, camera):
    with Served(tmp_path) as served:
        served.client(host=True).put("/api/setup/table/plain", json={"size_mm": [500, 400]})
    camera.show(np.full((360, 640, 3), 120, np.uint8))
    with pytest.raises(CalibrationError):
        Served(tmp_path, **TOLD)
    camera.is_plugged_in = False
    with pytest.raises(SourceError, match="unplugged"):
        Served(tmp_path, source="Pretend", setup=Setup(800))
    with Served(tmp_path) as served:
        assert settled(served)["table"]["size_mm"] == [500, 400]


class Sensor:
    """Stands in for OpenCV's capture. Like a real sensor, it never gives the same frame twice."""

    def __init__(self, image):
        self.image, self.reads, self.openings = image, 0, 0

    def open(self, source):
        self.openings += 1
        return LiveSource(source, lambda: Connection(self, self.image), PATIENCE_S, "")

    def read(self):
        time.sleep(0.1)
        image, self.reads = self.image.copy(), self.reads + 1
        image[0, 0] = self.reads % 256
        return True, image

    def release(self):
        pass


def test_a_live_camera_refocuses_when_measured_and_sees_a_figure_put_down(tmp_path, monkeypatch):
    with_it, without_it = ({unit["name"] for unit in rest["units"]} for rest in CITY.truth["rests"][1:3])
    [badge] = [entry.badge for entry in ROSTER if entry.name in with_it - without_it]
    sensor = Sensor(frame_at(8))
    monkeypatch.setattr(device, "open_source", sensor.open)
    monkeypatch.setattr(device, "SETTLE_S", 0.3)
    monkeypatch.setattr("vision.sources.live.SILENT_S", PATIENCE_S)

    def is_offered(draft):
        return any(badge in recruit["code"] * 2 for line in draft["recruits"] for recruit in line)

    with Served(tmp_path, source="Pretend") as served:
        served.client(host=True).put("/api/setup/camera/height", json={"height": "1046mm"})
        before = settled(served)
        assert sensor.openings == 2
        assert not is_offered(before)
        sensor.image = after_the_first_move()
        wait_for(lambda: any(badge in each.code * 2 for each in served.lobby.report.scan.strangers))
        after = settled(served)
        assert is_offered(after)
        assert after["table"] == before["table"]
