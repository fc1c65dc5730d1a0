"""Offers of every shape, from a game that the page has never heard of."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_usable
from tests.browser.player import Player


def echo(served, player):
    expect(player.ticker).to_have_text("Noted.")
    return served.room.match.state.data["echo"]


def test_a_form_asks_every_type_and_sends_only_what_was_asked(sampler, open_page):
    owl = Player(open_page(sampler.player_url)).join("Owls")
    owl.press("Order lunch")
    expect(owl.sheet.get_by_label("Slices", exact=True)).to_be_hidden()
    expect(owl.sheet).to_contain_text("The game's author gives little or none")
    owl.press_in_sheet("Pie")
    expect(owl.sheet.get_by_label("Salt", exact=True)).to_be_hidden()
    owl.sheet.get_by_role("switch", name="Hot").check()
    owl.sheet.get_by_label("Motto").fill("Hoot")
    owl.sheet.get_by_label("Bonus, red", exact=True).fill("-1")
    owl.sheet.get_by_label("Dog, Hen").fill("2.5")
    for words in ("Bees", "Rain"):
        owl.press_in_sheet("Add one")
        owl.sheet.get_by_label("Words").last.fill(words)
    owl.press_in_sheet("Remove number 1")
    assert_usable(owl.page)

    owl.sheet.get_by_label("Slices", exact=True).fill("9")
    owl.press_in_sheet("OK")
    expect(owl.sheet.get_by_label("Slices", exact=True)).to_be_focused()
    owl.press_in_sheet("Slices: less")
    owl.press_in_sheet("OK")
    assert echo(sampler, owl)["values"] == {
        "meal": "pie",
        "slices": 8,
        "hot": True,
        "motto": "Hoot",
        "bonus": {"red": -1},
        "chart": {"dog": {"hen": 2.5}},
        "events": [{"words": "Rain"}],
    }


def test_units_places_headings_and_targets_are_pointed_out_on_the_map(sampler, open_page):
    owl = Player(open_page(sampler.player_url)).join("Owls")
    owl.tap_unit("Ann")
    owl.button("Fly").press("Enter")
    expect(owl.page.locator(".toast")).to_have_text("It has no wings.")

    owl.press("Parade")
    owl.tap_unit("Abe")
    expect(owl.button("Next")).to_be_disabled()
    owl.press("Cart")
    assert_usable(owl.page)
    owl.press("Next")
    owl.press_in_sheet("Next")
    expect(owl.dock).to_contain_text("Where to?")
    owl.tap_spot((160, 160))
    owl.press("Next")
    owl.tap_spot((160, 300))
    owl.press("Next")
    owl.press("Cart")
    owl.press("Next")
    owl.tap_spot((303, 200))
    expect(owl.dock).to_contain_text("Which one?")
    owl.press("Bea")
    owl.press("Parade")

    command = echo(sampler, owl)
    assert command["values"] == {
        "escort": ["Abe", "Cart"],
        "pace": 3,
        "facing": pytest.approx(90, abs=2),
        "guide": "Cart",
    }
    assert (command["to"]["x_mm"], command["to"]["y_mm"]) == pytest.approx((160, 160), abs=3)
    assert (command["unit"], command["target"]) == ("Ann", "Bea")
