"""From an empty data folder to a hit, with nothing but photos, on screens of a phone's size."""

import io
import math
import re

import PIL.Image
import pytest
from playwright.sync_api import expect

from server.referee import dice
from tests.browser.checks import assert_usable
from tests.browser.player import Player
from tests.photos import pixel_of_feet, spot, units_in, without_badges
from tests.serving import Served, wait_for

MOST_TAPS = 20
FIRST = "phone-1.jpg"
ARMIES = {"Red": ("figure-3", "figure-5", "figure-7"), "Blue": ("figure-9", "figure-4", "figure-8")}
COUNT_TAPS = (
    "addEventListener('pointerup', () => (sessionStorage.taps = +(sessionStorage.taps ?? 0) + 1), true)"
)
ON_THE_PHOTO = """(layer, [x, y]) => {
  const height = layer.ownerSVGElement.querySelector('image').height.baseVal.value;
  const point = new DOMPoint(x, height - y).matrixTransform(layer.getScreenCTM());
  return [point.x, point.y];
}"""


@pytest.fixture(autouse=True)
def no_real_cameras(monkeypatch):
    monkeypatch.setattr("server.setup.routes.camera.list_cameras", list)


def button(page, words):
    return page.get_by_role("button", name=re.compile(f"^{words}")).first


def give(page, words, *files):
    with page.expect_file_chooser() as choosing:
        button(page, words).click()
    choosing.value.set_files(files)


def tap_feet(page, photo, figure):
    photo_map = page.locator(".feet-map").last
    expect(photo_map.locator("image")).to_have_attribute("href", re.compile("picture"))
    photo_map.evaluate("(map) => map.scrollIntoView({block: 'center'})")
    page.mouse.click(*photo_map.locator(".layer-top").evaluate(ON_THE_PHOTO, pixel_of_feet(photo, figure)))


def with_no_badges(name):
    return {"name": name, "mimeType": "image/jpeg", "buffer": without_badges(name, units_in(name))}


def as_a_phone_saves_it(name):
    """Twelve megapixels, on its side, with a tag that says so."""
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    PIL.Image.open(io.BytesIO(with_no_badges(name)["buffer"])).resize((4032, 3024)).rotate(
        90, expand=True
    ).save(file, "JPEG", quality=92, exif=exif)
    return {"name": name, "mimeType": "image/jpeg", "buffer": file.getvalue()}


def test_photos_alone_lead_to_a_hit_in_few_taps(tmp_path, open_page, monkeypatch):
    monkeypatch.setattr(dice, "throw", lambda sides: 6)
    with Served(tmp_path) as served:
        host, phone = (
            open_page(url, prepare=lambda page: page.add_init_script(COUNT_TAPS))
            for url in (served.host_url, served.player_url)
        )
        button(host, "Brick War").click()
        expect(host.locator(".card h3").first).to_have_text("Take a photo")
        phone.get_by_label("Your name").fill("Ann")
        button(phone, "Red").click()
        button(host, "Let Ann take the photos").click()

        give(phone, "Take a photo", with_no_badges(FIRST))
        expect(phone.get_by_text("1 of 8 sides covered")).to_be_visible()
        with phone.expect_file_chooser():
            button(phone, "Start the walk round").click()
        phone.reload()
        expect(phone.get_by_text("The page reloaded while the camera was open")).to_be_visible()
        give(phone, "Choose photos", as_a_phone_saves_it("phone-5.jpg"))
        expect(phone.get_by_text("2 of 8 sides covered")).to_be_visible()
        button(phone, "Build the scenery").click()
        expect(phone.get_by_text("The scenery is built from 2 photos")).to_be_visible()
        assert served.lobby.photos[1].calibration.camera.size_px == (3024, 2268)
        assert_usable(phone)
        taps_for_photos = 3  # the first, and the one that was taken twice

        button(host, "Next: table").click()
        button(host, "Next: armies").click()
        button(host, "Blue").click()
        for page, figures in zip((phone, host), ARMIES.values(), strict=True):
            for count, figure in enumerate(figures, 1):
                tap_feet(page, FIRST, figure)
                expect(page.locator(".unit-card")).to_have_count(count)
        button(host, "Start the game").click()

        red = Player(phone)
        units = wait_for(lambda: served.room.match).state.units
        names = dict(zip(sum(ARMIES.values(), ()), units, strict=True))
        for figure, name in names.items():
            assert math.dist(units[name].pose.spot, spot(units_in(FIRST)[figure])) < 6
        shooter, target = names["figure-7"], names["figure-4"]

        give(phone, "Snap", with_no_badges("turn-1.jpg"))
        taps_for_photos += 1
        red.press(f"Move {shooter} there")
        red.press("Roll")
        wait_for(
            lambda: (
                math.dist(
                    served.room.match.state.units[shooter].pose.spot, spot(units_in("turn-1.jpg")["figure-7"])
                )
                < 12
            )
        )
        expect(phone.get_by_text("has left its spot")).to_be_hidden()
        red.dock.get_by_role("button", name=re.compile(target)).first.click()
        wait_for(lambda: served.room.match.state.units[target].health < units[target].health)

        taps = (
            sum(int(page.evaluate("sessionStorage.taps")) for page in (host, phone)) + 1
        )  # and the name's box
        assert taps - taps_for_photos <= MOST_TAPS
