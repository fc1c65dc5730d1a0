"""From an empty data folder to a game, with nothing but the pages."""

import re

import pytest
import shapely
from playwright.sync_api import expect

from server.setup import tables
from server.setup.scenery import covered, footprint
from tests.browser.checks import assert_usable
from tests.browser.conftest import LAPTOP
from tests.browser.player import Player
from tests.rendered import rendered
from tests.serving import Served, wait_for
from tests.vision.test_streams import phone  # noqa: F401
from vision import codes

ON_SCREEN = """(layer, [x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(layer.getScreenCTM());
  return [point.x, point.y];
}"""


@pytest.fixture(autouse=True)
def no_real_cameras(monkeypatch):
    monkeypatch.setattr("server.setup.routes.camera.list_cameras", list)


def under_a_webcam(data, table, height_mm=None):
    """A still picture stands in for one. On the command line it would count as a handheld photo."""
    served = Served(data)
    served.lobby.change_camera(lambda draft: tables.with_source(draft, str(table.folder / "photo.jpg")))
    if height_mm:
        served.lobby.change_camera(lambda draft: tables.with_height(draft, height_mm))
    return served


class Hands:
    def __init__(self, page):
        self.page, self.sheet = page, page.get_by_role("dialog").last

    def button(self, words):
        return self.page.get_by_role("button", name=re.compile(rf"^{re.escape(words)}(\b|$)")).last

    def press(self, *buttons):
        for words in buttons:
            self.button(words).click()

    def step(self, name):
        self.page.get_by_role("navigation").get_by_role("button", name=name).click()

    def save(self):
        self.sheet.get_by_role("button", name="Save", exact=True).click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def pick(self, code):
        readings = "|".join(
            ", ".join(codes.COLOUR_NAMES[tile] for tile in turned) for turned in codes.turns(code)
        )
        self.page.get_by_role("button", name=re.compile(readings)).last.click()

    def pixel(self, spot, layer=".layer-top"):
        return self.page.locator(layer).last.evaluate(ON_SCREEN, list(spot))

    def reach_the_map(self):
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        self.page.locator(".map-surface").last.evaluate("(map) => map.scrollIntoView({block: 'center'})")

    def tap(self, spot):
        self.reach_the_map()
        self.page.mouse.click(*self.pixel(spot))

    def drag(self, start, end):
        self.reach_the_map()
        self.slide(self.pixel(start), self.pixel(end))

    def slide(self, start_px, end_px):
        self.page.mouse.move(*start_px)
        self.page.mouse.down()
        self.page.mouse.move(*end_px, steps=2)
        self.page.mouse.up()

    def measure(self, label, length):
        self.page.get_by_label(label).fill(length)
        self.press("cm")


def test_from_an_empty_folder_to_a_won_game_and_one_tap_to_the_next(tmp_path, open_page):
    with under_a_webcam(tmp_path, rendered("meadow")) as served:
        host = Hands(open_page(served.host_url, LAPTOP))
        host.press("Brick War")
        host.page.get_by_label("Lens to table").fill("840 mm")
        host.press("Find the table")
        expect(host.page.get_by_text("Locked onto the studs: a table of 102 × 51 cm")).to_be_visible()
        assert_usable(host.page)
        host.press("Next", "Next")

        red, blue = Hands(open_page(served.player_url)), Hands(open_page(served.player_url))
        blue.press("Blue")
        blue.pick("WYGY")
        blue.press("Add 1 figure to Blue")
        red.press("Red")
        expect(red.page.get_by_role("group", name="A line of 4")).to_have_count(0)
        red.page.get_by_role("group", name="A line of 3").filter(
            has=red.page.locator("[data-key=KWOY]")
        ).get_by_text("Pick all").click()
        assert_usable(red.page)
        red.press("Add 3 figures to Red")
        expect(red.page.locator(".unit-card")).to_have_count(3)
        red.pick("KWOY")
        red.sheet.get_by_label("Name").fill("<b>Zoë")
        red.sheet.get_by_role("group", name="Weapon", exact=True).get_by_text("Melee").click()
        red.save()

        host.press("Teams and their order")
        host.sheet.get_by_label("Name of team 1").fill("Rust")
        host.save()
        expect(red.page.get_by_role("heading", name="Build the Rust army")).to_be_visible()

        host.press("Next", "Start the game")
        Player(host.page).menu("Camera")
        expect(host.page.get_by_text("Locked onto the studs")).to_be_visible()
        expect(host.button("Scan as a new table")).to_have_count(0)
        host.press("Back to the game")
        attacker = Player(red.page)
        expect(attacker.turn).to_contain_text("Your turn!")
        attacker.unit("<b>Zoë").press("Enter")
        attacker.press("Ace")
        attacker.press("Attack Ace")
        expect(blue.page.get_by_text(re.compile("Rust wins", re.IGNORECASE)).first).to_be_visible()
        first_table = served.room.match.opening.state.table
        host.press("New game")
        expect(host.button("Play again")).to_be_visible()
        for hands in (host, red, blue):
            hands.page.close()

    with Served(tmp_path) as served:
        host = Hands(open_page(served.host_url, LAPTOP))
        host.press("Play again")
        expect(Player(host.page).unit("Ace")).to_be_visible()
        assert served.room.match.state.table == first_table


def test_an_old_phone_is_connected_by_the_address_that_its_app_shows(tmp_path, open_page, phone):  # noqa: F811
    with Served(tmp_path) as served:
        host = Hands(open_page(served.host_url))
        host.press("Brick War", "A phone as the camera")
        host.sheet.get_by_label("Address").fill(phone.address)
        host.press("Connect")
        expect(host.page.get_by_text("No video comes from")).to_be_visible()
        with host.page.expect_response(lambda reply: "camera.jpg" in reply.url and reply.ok):
            host.press("Try http")
        expect(host.page.get_by_label("Lens to table")).to_be_visible()
        assert served.lobby.draft.rig.source == f"http://{phone.address}/video"


def test_a_bare_table_its_walls_by_colour_and_a_tank_dragged_on_its_picture(tmp_path, open_page):
    kitchen = rendered("kitchen")
    tank = kitchen.roster[0]
    with under_a_webcam(tmp_path, kitchen) as served:
        host = Hands(open_page(served.host_url, LAPTOP))
        host.step("Camera")
        host.measure("Lens to table", "82,9")
        host.press("Find the table", "No baseplates")
        for x, y in (kitchen.told["corners_px"][corner] for corner in (2, 0, 3, 1)):
            host.tap((x, 1080 - y))
        host.page.get_by_label("Side to side").fill("102.4")
        host.page.get_by_label("Top to bottom").fill("51.2")
        host.press("Use these corners", "Next", "By colour")
        for count, tapped in enumerate(kitchen.told["wall_taps"], 1):
            host.page.get_by_label("Height in bricks", exact=True).fill(str(tapped["bricks"]))
            host.tap((tapped["px"][0], 1079 - tapped["px"][1]))
            wait_for(lambda count=count: len(served.lobby.draft.rig.wall_taps) == count)
        for true in kitchen.true_walls():
            found = covered(
                w for w in served.lobby.draft.table.walls if abs(w.height_mm - true.height_mm) < 2
            )
            shape = shapely.Polygon(true.footprint_mm)
            assert (found.buffer(2) & shape).area > 0.8 * shape.area

        host.press("Next")
        for left in ("2 badges", "1 badge", "0 badges"):  # by chance some of the table's badges are suggested
            host.press("Fewer badges")
            expect(host.page.get_by_text(left, exact=True)).to_be_visible()
        host.pick(tank["badge"])
        host.press("Add 1 figure", "Ace", "Large vehicle")
        front_first = "Badge: " + ", ".join(codes.COLOUR_NAMES[tile] for tile in tank["badge"])
        expect(host.sheet.get_by_text(re.compile("^1[345] studs long"))).to_be_visible()  # from the scan
        for _ in range(0 if host.sheet.get_by_role("img", name=front_first).count() else 2):
            host.press("Turn its front")
        expect(host.sheet.get_by_role("img", name=front_first)).to_be_attached()
        for side, to_mm in (
            ("Left side", (-32, 0)),
            ("Right side", (32, 0)),
            ("Back", (0, 8)),
            ("Front", (0, -104)),
        ):
            host.page.locator("svg.outline").evaluate(
                "(outline) => outline.scrollIntoView({block: 'center'})"
            )
            box = host.button(side).bounding_box()
            host.slide(
                (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), host.pixel(to_mm, "svg.outline")
            )
        host.press("Add a turret badge")
        host.pick(tank["turret_badge"])
        host.save()
        [entry] = served.lobby.draft.units
        assert (entry.hull_studs, entry.badge_offset_studs) == ((14, 8), (-6, 0))
        assert (entry.badge_height_mm, entry.turret_badge_height_mm, entry.turret_offset_studs) == (
            35.2,
            44.8,
            (0, 0),
        )
        served.lobby.found_table()
        true = kitchen.truth["units"][0]
        middle = shapely.Point(true["x_mm"], true["y_mm"])
        assert covered(served.lobby.draft.table.walls).distance(middle) > 32
        pose = served.client().get("/api/setup/draft").json()["units"][0]["pose"]
        assert (pose["x_mm"], pose["y_mm"], pose["z_mm"]) == pytest.approx((middle.x, middle.y, 0), abs=4)


def test_a_castle_is_drawn_on_a_phone_with_no_camera_and_changed_in_mid_game(tmp_path, open_page):
    with Served(tmp_path) as served:
        host = Hands(open_page(served.host_url))
        host.press("Brick War", "No camera", "2 × 2 baseplates", "Next", "Wall")
        host.drag((100, 300), (396, 316))
        host.press("Door")
        host.drag((164, 280), (188, 340))
        host.press("Window")
        host.drag((292, 280), (316, 340))
        host.press("Ladder")
        host.drag((360, 260), (360, 308))
        host.press("Water")
        host.drag((4, 4), (92, 92))
        host.press("Change")
        host.tap((48, 48))
        host.drag((96, 96), (160, 128))
        assert_usable(host.page)
        host.press("Roof")
        surface = host.page.get_by_role("application")
        for key in ("ArrowDown", "Enter", "ArrowDown", "ArrowRight", "Enter"):
            surface.press(key)
        wait_for(
            lambda: any(wall.bottom_mm == pytest.approx(57.6) for wall in served.lobby.draft.table.walls)
        )
        host.press("Undo", "Next", "Teams and their order", "Move blue earlier")
        host.save()
        for team in ("Blue", "Red"):
            host.page.get_by_role("group", name="Whose army").get_by_role("button", name=team).click()
            host.press("Add a unit")
            expect(host.page.locator(".unit-card")).to_have_count(1)
        host.drag((472, 232), (300, 100))  # from the middle of the right edge
        wait_for(lambda: served.lobby.draft.placed)
        host.press("Next", "Roll real dice")
        assert_usable(host.page)
        host.press("Start the game")

        state = wait_for(lambda: served.room.match).state
        assert state.teams == ["blue", "red"]
        assert state.units["Blaze"].pose.spot == pytest.approx((300, 100), abs=3)
        assert served.room.match.opening.real_dice
        parts = {(footprint(w).bounds[::2], w.bottom_mm, w.height_mm, w.door) for w in state.table.walls}
        assert parts == {
            ((96, 160), 0, 48, None),
            ((160, 192), 0, 48, "closed"),
            ((192, 288), 0, 48, None),
            ((288, 320), 0, 19.2, None),
            ((288, 320), 38.4, 48, None),
            ((320, 400), 0, 48, None),
        }
        assert [(ladder.foot.z_mm, ladder.top.z_mm) for ladder in state.table.ladders] == [(0, 48)]
        assert shapely.Polygon(state.table.areas[0].outline_mm).equals(shapely.box(0, 0, 160, 128))

        Player(host.page).menu("Edit walls")
        host.press("Erase")
        host.tap((120, 308))
        host.press("Use this table")
        wait_for(lambda: len(served.room.match.state.table.walls) == 5)


def test_a_grid_is_laid_and_painted_and_a_lost_chart_is_remembered(tmp_path, open_page):
    with Served(tmp_path) as served:
        host = Hands(open_page(served.host_url, LAPTOP))
        host.press("Deep Space", "No camera", "3 × 2 baseplates", "Next")
        host.drag((300, 200), (380, 200))
        host.press("Terrain", "Cliff")
        host.drag((244, 36), (324, 36))
        grid = wait_for(lambda: (grid := served.lobby.draft.table.grid) and grid.terrain and grid)
        assert grid.origin_mm == (224, 16)
        assert grid.terrain == {"0,0": "cliff", "1,0": "cliff", "2,0": "cliff"}

        host.step("Rules")
        host.page.get_by_label("Infantry, Devastator", exact=True).fill("0.5")
        host.step("Game")
        host.press("Skirmish")
        expect(host.page.get_by_role("heading", name="Show it the table")).to_be_visible()
        host.step("Game")
        host.press("Deep Space")
        expect(host.page.get_by_role("heading", name="Show it the table")).to_be_visible()
        host.step("Rules")
        expect(host.page.get_by_label("Infantry, Devastator", exact=True)).to_have_value("0.5")
