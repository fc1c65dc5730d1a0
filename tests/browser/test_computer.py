"""Playing against the computer on a phone."""

from playwright.sync_api import expect

from server.computer import driver
from server.demo.first_battle import start_first_battle
from tests.browser.checks import assert_usable
from tests.browser.player import Player
from tests.serving import Served


def test_the_lesson_leads_to_a_hit_and_the_computer_hits_back(tmp_path, open_page, monkeypatch):
    monkeypatch.setattr(driver, "PACE_S", 0.0)
    with Served(tmp_path) as served:
        start_first_battle(served.room, "easy")
        sam = Player(open_page(served.player_url)).join("red")
        lesson = sam.page.locator(".bubble.lesson")
        for name in ("Knight", "Scout"):
            expect(lesson).to_contain_text(f"Tap {name}.")
            sam.tap_unit(name)
            sam.press("Roll")
            expect(lesson).to_contain_text("Tap the ring")
            if name == "Scout":
                sam.page.reload()
            # The map closes in once the reach is known, and a tap is dropped while the roll is being sent.
            expect(sam.page.locator(".shade-key")).to_contain_text("Can move here")
            expect(sam.page.locator('[aria-busy="true"]')).to_have_count(0)
            sam.tap_spot(served.room.view.computer.lesson.spot_mm)
        expect(lesson).to_contain_text("Scout is safe behind the wall!")
        assert_usable(sam.page)
        sam.tap_unit("Archer")
        expect(lesson).to_contain_text("Tap Bandit")
        sam.tap_unit("Bandit")
        sam.press("Attack Bandit")
        expect(lesson).to_contain_text("Knock out all three!")
        sam.expect_health("Archer", 4)
        sam.press("Hint")
        version = served.room.match.version
        sam.press("Do it")
        expect(sam.page.locator(".turn")).not_to_contain_text("7 points")
        assert served.room.match.version > version
