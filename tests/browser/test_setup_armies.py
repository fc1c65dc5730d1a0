"""Building armies and changing house rules on the pages."""

import re

import tomli_w
from playwright.sync_api import expect

from tests.browser.checks import assert_usable
from tests.browser.test_setup import Hands, under_a_webcam
from tests.rendered import rendered
from tests.serving import Served, wait_for
from vision import codes


def test_a_turrets_pivot_is_found_whatever_the_badges_heights(tmp_path, open_page):
    meadow = rendered("meadow")
    with under_a_webcam(tmp_path, meadow, meadow.told["camera_height_mm"]) as served:
        tanks = [unit for unit in meadow.roster if "turret_badge" in unit]
        hulls = [{key: value for key, value in tank.items() if "turret" not in key} for tank in tanks]
        file = tomli_w.dumps({"unit": [hull | {"team": "red"} for hull in hulls]})
        served.client(host=True).put("/api/setup/army/file", content=file).raise_for_status()
        served.lobby.found_table()
        red = Hands(open_page(served.player_url))
        red.press("Red")
        for tank in tanks:
            red.press(tank["name"], "Add a turret badge")
            red.pick(tank["turret_badge"])
            red.save()
        assert [unit.turret_offset_studs for unit in served.lobby.draft.units] == [(0, 0)] * len(tanks)

        served.lobby.loan.lend(served.lobby.loan.phones()[0].id)
        expect(red.button("Start the walk round")).to_be_visible()
        expect(red.button("Take a photo")).to_be_hidden()  # it would replace the webcam's table


def test_one_wrong_house_rule_costs_no_other_and_an_own_weapon_can_be_carried(tmp_path, open_page):
    with Served(tmp_path) as served:
        host = Hands(open_page(served.host_url))
        host.press("Brick War", "No camera", "2 × 2 baseplates")
        host.step("Rules")
        host.page.get_by_role("spinbutton", name=re.compile("^Points")).first.fill("999")
        host.page.get_by_role("switch").first.click()
        expect(host.page.get_by_text(re.compile("^Not saved.*at most"))).to_be_visible()
        host.step("Armies")
        assert wait_for(lambda: served.lobby.draft.settings).keys() == {"friendly_fire"}

        host.press("Weapons and units")
        host.sheet.get_by_role("group", name="Your own weapons").get_by_text("Add one").click()
        host.sheet.get_by_label("Name").fill("Bazooka")
        assert_usable(host.page)
        host.press("Done", "Add a unit", "Ace")
        host.sheet.get_by_role("group", name="Weapon", exact=True).get_by_text("Bazooka").click()
        with host.page.expect_file_chooser() as chooser:
            host.press("Take a close-up")
        chooser.value.set_files(rendered("homemade").folder / "phone-2.jpg")
        host.press("Use it")
        expect(host.button("Use a drawing")).to_be_visible()
        host.save()
        expect(host.page.locator(".unit-card")).to_contain_text("Bazooka")
        assert served.lobby.draft.units[0].portrait


def test_one_tap_shares_everyone_among_the_teams_by_their_sides(tmp_path, open_page):
    homemade = rendered("homemade")
    with under_a_webcam(tmp_path, homemade, homemade.told["camera_height_mm"]) as served:
        served.lobby.found_table()
        host = Hands(open_page(served.host_url))
        host.step("Armies")
        expect(host.button("Add all 10 figures")).to_be_visible()
        assert_usable(host.page)
        host.press("Add all 10 figures")
        host.page.get_by_role("group", name="Who plays blue").get_by_text("Easy").click()
        draft = wait_for(lambda: len((draft := served.lobby.draft).units) == 10 and draft.computer and draft)
    assert draft.computer == {"blue": "easy"}
    x_of = {
        turned: true["x_mm"]
        for unit, true in zip(homemade.roster, homemade.truth["units"], strict=True)
        for turned in codes.turns(unit["badge"])
    }
    left, right = sorted(sorted(x_of[unit.badge] for unit in draft.army_of(team)) for team in draft.teams)
    assert len(left) == len(right) and left[-1] < right[0]


def test_a_vehicle_is_turned_where_it_starts_and_removed_only_on_a_yes(tmp_path, open_page):
    with Served(tmp_path) as served:
        laptop = served.client(host=True)
        laptop.put("/api/setup/table/plain", json={"size_mm": [512, 512]})
        laptop.post("/api/setup/units", json={"team": "red", "badges": [None], "traits": {"kind": "turret"}})
        red = Hands(open_page(served.player_url))
        red.press("Red", "Turn Ace left", "Turn Ace left", "Turn Ace a quarter")
        wait_for(lambda: (pose := served.lobby.draft.placed.get("Ace")) and pose.heading_deg == 300)
        red.page.locator(".unit-card").click()
        red.press("Remove")
        expect(red.page.get_by_text("outline and portrait will be lost")).to_be_visible()
        assert served.lobby.draft.units
        red.press("Remove")
        wait_for(lambda: not served.lobby.draft.units)
