"""A table from handheld photos alone: the walk round, figures with no badge, and snaps."""

import io
import math
import shutil
import zipfile

import cv2
import numpy as np
import PIL.Image
import pytest
import shapely

from rules.play import Refusal
from server.setup import problem_report, uploads, walk_round
from server.setup.scenery import covered, footprint
from tests.photos import FOLDER, pixel_of_feet, spot, true_camera, units_in, without_badges
from tests.rendered import rendered
from tests.serving import Served
from tests.vision.playroom import with_die

PHOTOS = "/api/setup/handheld"
FIRST = "phone-1.jpg"


def send(client, route, photo, **values):
    content = photo if isinstance(photo, bytes) else (FOLDER / photo).read_bytes()
    return client.post(
        f"{PHOTOS}/{route}", content=content, params=values, headers={"Content-Type": "image/jpeg"}
    )


def snap(client, photo, game=None):
    game = game or client.game()
    return send(client, "snap", photo, game=game["id"], version=game["version"])


def told(client):
    return client.get(PHOTOS).raise_for_status().json()


def draft(client):
    return client.get("/api/setup/draft").json()


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def with_location(photo):
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[0x010E] = "12 Secret Lane"
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 7.0)
    PIL.Image.open(FOLDER / photo).save(file, "JPEG", quality=95, exif=exif)
    return file.getvalue()


def scenery_at(served, place, walls=None):
    near = shapely.Point(spot(place)).buffer(12)
    return [wall for wall in walls or served.lobby.draft.table.walls if footprint(wall).intersects(near)]


@pytest.fixture(scope="module")
def photographed(tmp_path_factory):
    """A data folder with the first photo taken, and nobody enrolled."""
    folder = tmp_path_factory.mktemp("photographed")
    with Served(folder) as served:
        send(served.client(host=True), "first", with_location(FIRST)).raise_for_status()
    return folder


@pytest.fixture
def data(photographed, tmp_path):
    return shutil.copytree(photographed, tmp_path / "data")


def test_the_walk_round_is_lent_to_one_phone_and_survives_a_restart(data):
    with Served(data) as served:
        host, ann, bob = served.client(host=True), served.client(seat="red"), served.client(seat="blue")
        assert draft(bob)["table"]["size_mm"] == [768, 512]
        served.room.count_connection(ann.headers["X-Seat"], False, 1)
        [phone] = told(host)["phones"]
        assert (told(ann)["phones"], send(ann, "views", "phone-3.jpg").status_code) == ([], 403)
        assert ann.put(f"{PHOTOS}/loan", json={"phone": phone["id"]}).status_code == 403
        host.put(f"{PHOTOS}/loan", json={"phone": phone["id"]}).raise_for_status()
        for route in ("first", "views", "scenery"):
            assert send(bob, route, "phone-3.jpg").status_code == 403

        send(ann, "views", with_location("phone-3.jpg")).raise_for_status()
        another_table = send(ann, "views", (rendered("meadow").folder / "photo.jpg").read_bytes())
        assert (another_table.status_code, "\n" in another_table.json()["words"]) == (422, False)
        walk = told(ann)["walk_round"]
        assert (walk["sides"], walk["next_side"], walk["is_scanned"]) == ([6, 0], 1, False)
        ann.post(f"{PHOTOS}/scenery").raise_for_status()
        table, seat = draft(host)["table"], ann.headers["X-Seat"]

    assert b"Secret Lane" not in b"".join(file.read_bytes() for file in data.iterdir())
    with Served(data) as served:
        ann = served.client()
        ann.headers["X-Seat"] = seat
        served.lobby.settled_report()
        assert draft(ann)["table"] == table
        assert (told(ann)["may_change_scenery"], told(ann)["walk_round"]["is_scanned"]) == (True, True)
        first, view = served.lobby.photos
        shown = decoded(ann.get(told(ann)["picture"]["url"]).content)
        assert (
            max(image[:60, -300:].max() for image in (first.image, view.image, shown)) < 10
        )  # the room beyond
        assert shown[700:800, 1000:1100].mean() > 40

        # The black is not scanned as scenery.
        before = covered(served.lobby.draft.table.walls)
        ann.post(f"{PHOTOS}/scenery").raise_for_status()
        assert (covered(served.lobby.draft.table.walls) - before.buffer(8)).area < 0.15 * before.area


@pytest.mark.parametrize(("covered", "next_side"), [([], 6), ([6], 7), ([7, 0, 6], 1), (range(8), None)])
def test_the_next_side_is_the_first_open_one_to_the_right(covered, next_side):
    assert walk_round.next_side(covered) == next_side


def test_an_enrolled_figure_with_no_badge_is_no_scenery_before_or_after_it_moves(tmp_path):
    before, after = (units_in(photo)["figure-7"] for photo in (FIRST, "turn-1.jpg"))
    with Served(tmp_path) as served:
        host, red = served.client(host=True), served.client(seat="red")
        send(host, "first", without_badges(FIRST, ["figure-7"], down_to_mm=10)).raise_for_status()
        assert scenery_at(served, before)  # in a cloak of one colour, it passes for a bush

        def tap(photo, name, client=red, route="figure", **more):
            tapped = {"picture": told(client)["picture"]["name"], "pixel": pixel_of_feet(photo, name)}
            return client.post(f"{PHOTOS}/{route}", json=tapped | more)

        assert tap(FIRST, "figure-4", team="blue").status_code == 403
        tap(FIRST, "figure-7", team="red").raise_for_status()
        tap(FIRST, "figure-4", host, team="blue").raise_for_status()
        name, pose = next((unit["entry"]["name"], unit["pose"]) for unit in draft(red)["units"])
        assert (math.dist(spot(pose), spot(before)) < 3, pose["z_mm"]) == (True, 0)
        assert not scenery_at(served, before)
        host.post(f"{PHOTOS}/scenery").raise_for_status()
        assert not scenery_at(served, before)

        host.post("/api/setup/start").raise_for_status()
        walls, old_picture = served.room.match.state.table.walls, told(red)["picture"]["name"]
        taken = snap(red, without_badges("turn-1.jpg", ["figure-7"])).raise_for_status().json()
        assert taken["left"] == [name]
        assert min(math.dist(spot(new["place"]), spot(after)) for new in taken["new_things"]) < 12
        assert tap("turn-1.jpg", "figure-7", route="feet", picture=old_picture).json()["name"] == "stale"
        feet = tap("turn-1.jpg", "figure-7", route="feet").json()
        assert math.dist(spot(feet), spot(after)) < 3
        host.act("place", unit=name, to=feet).raise_for_status()
        assert told(red)["snap"]["left"] == []
        assert (served.room.match.state.table.walls, red.game()["questions"]) == (walls, [])
        assert not scenery_at(served, before, walls) + scenery_at(served, after, walls)


def test_snaps_are_refereed_late_ones_do_no_harm_and_a_report_replays(data, tmp_path, monkeypatch):
    def places(game):
        return {name: spot(unit["pose"]) for name, unit in game["state"]["units"].items() if unit["pose"]}

    with Served(data) as served:
        host = served.client(host=True)
        host.put("/api/setup/game", json={"game": "free-play"}).raise_for_status()
        roster = "\n".join(
            line
            for line in (FOLDER / "roster.toml").read_text().splitlines()
            if line.startswith(("[[", "name", "team", "badge"))
        )
        host.put("/api/setup/army/file", content=roster).raise_for_status()
        host.post("/api/setup/start").raise_for_status()
        start = host.game()

    with Served(data) as served:
        host, blue = served.client(host=True), served.client(seat="blue")
        assert snap(served.client(), "turn-1.jpg").status_code == 403
        thrown = []
        monkeypatch.setattr(served.room, "see_dice", thrown.extend)
        photo = with_die(cv2.imread(str(FOLDER / "turn-1.jpg")), true_camera("turn-1.jpg"), (500, 400), 4)
        arrows = snap(blue, cv2.imencode(".png", photo)[1].tobytes()).raise_for_status().json()["arrows"]
        assert [die.value for die in thrown] == [4]
        assert {arrow["unit"] for arrow in arrows} == {"figure-7", "figure-8", "figure-10"}
        game = blue.game()
        assert (game["questions"], game["ghosts"]) == ([], [])
        for name, place in places(game).items():
            if name in ("figure-7", "figure-8", "figure-10"):
                assert math.dist(place, spot(units_in("turn-1.jpg")[name])) < 5
            else:
                assert place == places(start).get(name, place)

        assert "moved on" in snap(blue, FIRST, start).json()["words"]
        blurred = cv2.imencode(".jpg", cv2.blur(cv2.imread(str(FOLDER / "turn-2.jpg")), (25, 25)))[1]
        assert snap(blue, blurred.tobytes()).status_code == 422
        assert snap(blue, b"not a photo").status_code == 422
        assert blue.game() == game

        assert blue.get("/api/setup/camera/report.zip").status_code == 403
        (tmp_path / "report.zip").write_bytes(host.get("/api/setup/camera/report.zip").content)
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        pictures = [decoded(archive.read(name)) for name in archive.namelist() if name.endswith(".jpg")]
    assert pictures
    assert max(picture[:40, :40].max() for picture in pictures) < 10
    lines = list(problem_report.replay(tmp_path / "report.zip"))
    assert any(".jpg" in line and "figure-7 at 45" in line for line in lines)
    assert "figure-" in lines[-1]


def test_too_many_photos_are_refused_until_a_little_later(monkeypatch):
    clock, limit = [0.0], uploads.UploadLimit()
    monkeypatch.setattr(uploads.time, "monotonic", lambda: clock[0])

    def upload(seat):
        with limit.turn(seat):
            pass

    for _ in range(uploads.PHOTO_BURST):
        upload("Ann")
    with pytest.raises(Refusal, match="Wait a few seconds"):
        upload("Ann")
    upload("Bob")
    clock[0] += uploads.PHOTO_EVERY_S
    upload("Ann")


def test_a_bare_table_is_given_by_its_corners(tmp_path):
    kitchen = rendered("kitchen")
    photo, (width, depth) = (kitchen.folder / "photo.jpg").read_bytes(), kitchen.told["size_mm"]
    shares = (np.roll(kitchen.told["corners_px"], 1, axis=0) / kitchen.image.shape[1::-1]).ravel().tolist()
    with Served(tmp_path) as served:
        host = served.client(host=True)
        assert "size" in send(host, "first", photo, corners=shares).json()["words"]
        send(host, "first", photo, corners=shares, width_mm=width, depth_mm=depth).raise_for_status()
        assert draft(host)["table"]["size_mm"] == [width, depth]
        elsewhere = (rendered("meadow").folder / "photo.jpg").read_bytes()
        assert send(host, "snap", elsewhere).json()["name"] == "needs-corners"
        send(host, "snap", photo).raise_for_status()
        send(host, "snap", photo, corners=shares).raise_for_status()
        open_ground = (20, 20)
        true = kitchen.true_calibration().camera.pixel_from_table((*open_ground, 0)).tolist()
        feet = host.post(f"{PHOTOS}/feet", json={"picture": told(host)["picture"]["name"], "pixel": true})
        assert math.dist(spot(feet.json()), open_ground) < 5


def test_a_photo_on_the_command_line_needs_no_height_and_a_cut_off_board_grows(tmp_path):
    cut_off = tmp_path / "first.jpg"
    cv2.imwrite(str(cut_off), cv2.imread(str(FOLDER / FIRST))[189:-189, 400:-400])
    with Served(tmp_path, source=cut_off) as served:
        host = served.client(host=True)
        assert draft(host)["table"]["size_mm"][0] < 740
        send(host, "views", "phone-5.jpg").raise_for_status()
        host.post(f"{PHOTOS}/scenery").raise_for_status()
        table = draft(host)["table"]
        assert table["size_mm"] == [768, 512]
    with Served(tmp_path, source=cut_off) as served:
        assert draft(served.client(host=True))["table"] == table
