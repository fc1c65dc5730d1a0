import pytest

from rules.play import Refusal
from rules.ruleset import Scenario
from rules.table import Table
from tests.rules.brick_war.battle import GAME, Battle, blue, crewed, red, tank


@pytest.mark.parametrize(
    ("traits", "health"),
    [
        ({}, 5),
        ({"helmet": True}, 7),
        ({"armour": True}, 10),
        ({"helmet": True, "armour": True}, 12),
        ({"helmet": True, "holder": True}, 7),
        ({"elite_pack": True}, 12),
        ({"elite_pack": True, "helmet": True, "armour": True}, 12),
        ({"kind": "robot"}, 5),
        ({"kind": "creature"}, 7),
        ({"kind": "senior-creature"}, 15),
        ({"kind": "junior-creature"}, 10),
        ({"kind": "large-vehicle", "hull_studs": (8, 4)}, 20),
        ({"kind": "medium-vehicle", "hull_studs": (8, 4)}, 15),
        ({"kind": "light-vehicle", "hull_studs": (8, 4)}, 10),
        ({"kind": "turret", "hull_studs": (4, 4)}, 6),
    ],
)
def test_starting_health(traits, health):
    ann = Battle(red("Ann", 100, 100, **traits))["Ann"]
    assert (ann.health, ann.max_health) == (health, health)


@pytest.mark.parametrize(
    ("traits", "refusal"),
    [
        ({"holder": True, "armour": True}, "armour-and-holder"),
        ({"spare_weapon": "light"}, "no-holder"),
        ({"kind": "light-vehicle"}, "no-outline"),
        ({"kind": "robot", "helmet": True}, "wrong-gear"),
        ({"kind": "creature", "armour": True}, "wrong-gear"),
        ({"kind": "robot", "elite_pack": True}, "wrong-gear"),
        ({"kind": "senior-creature", "weapon": "sniper"}, "wrong-gear"),
        ({"seats": 3}, "wrong-gear"),
        ({"hull_studs": (8, 4)}, "wrong-gear"),
        ({"inside": "Nothing"}, "no-such-unit"),
    ],
)
def test_a_unit_that_the_rules_forbid_is_refused_by_name(traits, refusal):
    with pytest.raises(Refusal, match="Ann") as caught:
        Battle(red("Ann", 100, 100, **traits))
    assert caught.value.name == refusal


def test_a_special_creature_is_four_studs_square_by_default():
    assert Battle(red("Rex", 100, 100, kind="junior-creature"))["Rex"].hull_mm == (32, 32)


def test_the_roof_is_two_plates_below_the_badge():
    assert Battle(tank("Jeep", "red", 100, 100))["Jeep"].top_mm == pytest.approx(28.8)


def test_a_game_may_start_with_characters_seated():
    battle = Battle(*crewed("Jeep", "red", 100, 100))
    assert battle["Jeep driver"].inside == "Jeep"
    assert battle.spot("Jeep driver") == (100, 100, 0)


def test_more_may_not_start_seated_than_there_are_seats():
    with pytest.raises(Refusal, match="Jeep is full"):
        Battle(*crewed("Jeep", "red", 100, 100), red("Ann", inside="jeep"))


def test_a_handicap_in_health_goes_to_each_unit_of_one_team():
    battle = Battle(red("Ann", 100, 100), blue("Bob", 200, 100), extra_health={"blue": 3})
    assert (battle["Ann"].health, battle["Bob"].health, battle["Bob"].max_health) == (5, 8, 8)


def test_the_house_rules_that_families_want_come_first():
    first = [ask.key for ask in GAME.about.settings[:6]]
    assert first == ["victory", "preset", "points_per_turn", "extra_points", "extra_health", "friendly_fire"]


def test_the_demo_gives_each_vehicle_a_driver_so_that_it_can_fire_at_once():
    army = (tank("Jeep", "red", 100, 100), red("Ann", 10, 10), blue("Bob", 200, 100))
    poses = {entry.name: pose for entry, pose in army}
    demo = GAME.demo(
        Scenario(table=Table(size_mm=(500, 500)), roster=[entry for entry, _ in army], poses=poses)
    )
    battle = Battle(*((entry, demo.poses.get(entry.name)) for entry in demo.roster))
    assert battle.do("attack", "Jeep", "Bob")["Bob"].health == 2


def test_a_misspelt_vehicle_to_start_inside_gets_the_nearest_name():
    with pytest.raises(Refusal, match='Did you mean "Landmaster"'):
        Battle(*crewed("Landmaster", "red", 100, 100, seats=2), red("Ann", inside="Landmastr"))
