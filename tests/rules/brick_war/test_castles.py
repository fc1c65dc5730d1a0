"""Whole turns in a gatehouse and a two-storey keep, dragged by finger: no move gives a height."""

from tests.rules.brick_war.battle import Battle, blue, red
from tests.rules.castles import gatehouse, keep


def test_opening_the_gate_lets_a_shot_through():
    army = (red("Ann", 215, 256, weapon="medium"), blue("Bob", 340, 256))
    battle = Battle(*army, walls=gatehouse("closed").walls)
    assert battle.refuses("hidden", "attack", "Ann", "Bob").words == "Bob is hidden by a closed door."
    assert battle.do("door", "Ann", door="gate").do("attack", "Ann", "Bob")["Bob"].health == 2


def test_a_sniper_climbs_to_the_rampart_and_shoots_between_the_battlements():
    army = (red("Ann", 190, 80, weapon="sniper"), blue("Bob", 480, 88))
    battle = Battle(*army, walls=gatehouse().walls, rolls=[3, 1])
    assert battle.do("walk", "Ann", to=(256, 72)).spot("Ann") == (256, 72, 57.6)
    battle.refuses("hidden", "attack", "Ann", "Bob")
    assert battle.do("walk", "Ann", to=(256, 88)).do("attack", "Ann", "Bob")["Bob"].health == 2


def test_a_figure_goes_into_the_keep_up_its_stairs_and_shoots_from_the_window():
    army = (red("Ann", 140, 240, weapon="sniper"), blue("Bob", 500, 240))
    battle = Battle(*army, walls=keep("closed").walls, rolls=[4, 2, 3], points_per_turn=10)
    assert battle.do("door", "Ann", door="door").do("walk", "Ann", to=(198, 188)).spot("Ann") == (198, 188, 0)
    battle.do("walk", "Ann", to=(244, 188))
    assert battle.do("walk", "Ann", to=(298, 240)).spot("Ann") == (298, 240, 57.6)
    assert battle.do("attack", "Ann", "Bob")["Bob"].health == 2
