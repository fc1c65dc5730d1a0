"""Portraits are cut from the photos or taken close up, and go wherever the army goes."""

import base64
import io
from dataclasses import replace

import cv2
import numpy as np
import PIL.Image
import pytest

from calibration.camera import Camera
from calibration.result import PlacedPhoto
from rules.table import Pose, Table, Wall
from server.files import parse_army
from server.files.army import ArmyUnit
from server.setup import armies, library, portraits
from server.setup.draft import Draft
from tests.rendered import rendered
from tests.server.test_setup_armies import laptop  # noqa: F401

HOMEMADE = rendered("homemade")
POSES = {
    unit["name"]: Pose(**{key: unit[key] for key in ("x_mm", "y_mm", "z_mm", "heading_deg")})
    for unit in HOMEMADE.truth["units"]
}


def phone_photo(number):
    image = cv2.imread(str(HOMEMADE.folder / f"phone-{number}.jpg"))
    known = HOMEMADE.truth["phone"][f"phone-{number}.jpg"]["camera"]
    matrix, turn, lens = (np.array(known[key]) for key in ("matrix", "rotation", "position_mm"))
    camera = Camera(image.shape[1::-1], matrix[0, 0], matrix[:2, 2], known["distortion"][:2], turn, lens)
    return PlacedPhoto(image, replace(HOMEMADE.true_calibration(), camera=camera))


@pytest.fixture(scope="module")
def photos():
    return [phone_photo(number) for number in (2, 4, 6)]


@pytest.fixture(scope="module")
def draft():
    return Draft(units=parse_army((HOMEMADE.folder / "roster.toml").read_bytes(), Draft().about))


def pixels_of(portrait):
    return cv2.imdecode(np.frombuffer(base64.b64decode(portrait), np.uint8), cv2.IMREAD_COLOR)


def test_figures_are_cut_from_a_walk_round_but_not_from_where_they_never_stood(draft, photos):
    cut = portraits.with_cut_outs(draft, photos, POSES)
    assert portraits.of(cut).keys() == POSES.keys()
    assert portraits.with_cut_outs(cut, photos, POSES) is cut
    moved = {name: pose.model_copy(update={"y_mm": pose.y_mm + 40}) for name, pose in POSES.items()}
    assert portraits.of(portraits.with_cut_outs(draft, photos, moved)) == {}


def test_a_figure_that_is_made_a_vehicle_is_cut_out_again(draft, photos):
    cut, was = portraits.with_cut_outs(draft, photos, POSES), draft.roster[0]
    now = was.model_copy(update={"traits": {"kind": "light-vehicle"}, "hull_studs": (14, 8)})
    assert portraits.of(armies.edited(cut, was.name, now)).keys() == POSES.keys() - {was.name}


def test_a_cut_out_stands_upright(draft, photos):
    photo, pose = photos[0], POSES["figure-2"]
    image = np.zeros_like(photo.image)
    for z_mm, colour in ((16, (255, 0, 0)), (36, (0, 0, 255))):
        centre = photo.calibration.camera.pixel_from_table((*pose.spot, z_mm)).round().astype(int)
        cv2.circle(image, centre.tolist(), 6, colour, -1)
    plain = draft.roster[0].model_copy(update={"badge": None})
    cut = portraits.with_cut_out(draft, plain, pose, [replace(photo, image=image)])
    blue, _, red = cv2.split(pixels_of(cut.units[0].portrait).astype(int))
    hips, head = (np.argwhere(more > 60).mean(0) for more in (blue - red, red - blue))
    assert head[0] < 50 < 110 < hips[0]
    assert (head[1], hips[1]) == pytest.approx((80, 80), abs=3)


def test_little_of_a_cut_out_is_baseplate(draft, photos):
    shares = []
    for portrait in portraits.of(portraits.with_cut_outs(draft, photos, POSES)).values():
        blue, green, red = cv2.split(pixels_of(portrait).astype(int))
        shares.append(np.mean(green - np.maximum(blue, red) > 30))
    assert np.mean(shares) < 0.2


def test_a_wall_in_the_way_or_a_close_up_keeps_a_photo_from_being_used(draft, photos):
    roof = Wall(footprint_mm=((0, 0), (768, 0), (768, 512), (0, 512)), bottom_mm=60, height_mm=70)
    roofed = draft.but(table=Table(size_mm=(768, 512), walls=(roof,)))
    assert "figure-2" not in portraits.of(portraits.with_cut_outs(roofed, photos, POSES))
    taken = portraits.with_portrait(draft, "figure-2", "close-up")
    assert portraits.of(portraits.with_cut_outs(taken, photos, POSES))["figure-2"] == "close-up"


def test_a_close_up_is_saved_exported_and_shown_in_the_game_without_its_location(laptop):  # noqa: F811
    exif, photo = PIL.Image.Exif(), io.BytesIO()
    exif[0x010E] = "12 Acacia Avenue"
    PIL.Image.new("RGB", (600, 800), "red").save(photo, "JPEG", exif=exif)
    red = laptop.served.client(seat="red")
    assert red.put("/api/setup/unit/portrait?name=Ace", content=b"no photo").status_code == 422
    red.put("/api/setup/unit/portrait?name=Ace", content=photo.getvalue()).raise_for_status()
    address = laptop.draft["units"][0]["portrait"]
    laptop.send("POST", "army/save", name="All")
    file = laptop.host.get("/api/setup/army/file").content
    for restore in (
        lambda: laptop.send("POST", "army/load", name="All"),
        lambda: laptop.host.put("/api/setup/army/file", content=file).raise_for_status(),
    ):
        laptop.send("DELETE", "unit/portrait?name=Ace")
        assert red.get("/api/setup/portraits").json() == {}
        restore()
        assert red.get("/api/setup/portraits").json() == {"Ace": address}
    damaged = laptop.host.put("/api/setup/army/file", content=file.replace(b'"/9j/', b'"AAAA'))
    assert "Ace's portrait is damaged" in damaged.json()["words"]
    jpeg = red.get(address).content
    assert b"Acacia" not in jpeg
    assert PIL.Image.open(io.BytesIO(jpeg)).getpixel((80, 80)) == pytest.approx((255, 0, 0), abs=4)


def test_the_largest_armys_file_can_be_read_back():
    portrait = portraits.from_close_up(HOMEMADE.image)
    units = [ArmyUnit(name=f"Unit {n}", team="red", portrait=portrait) for n in range(500)]
    read = library.parse_army_file(Draft(), library.army_file(Draft(), units).encode())
    assert sum(bool(unit.portrait) for unit in read) == 500
