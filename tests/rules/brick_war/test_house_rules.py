"""Each of these rulings is tried as ruled, and then the other way."""

import pytest

from rules.play import Refusal
from tests.rules.brick_war.battle import Battle, base, blue, crewed, red, tank, wall, water

BOTH_WAYS = pytest.mark.parametrize("chosen", [False, True])


def allows(battle, *command, **more):
    try:
        battle.do(*command, **more)
    except Refusal:
        return False
    return True


@BOTH_WAYS
def test_figures_block_sight(chosen):
    line = red("Ann", 100, 100, weapon="medium"), blue("Shield", 150, 100), blue("Bob", 200, 100)
    battle = Battle(*line, figures_block_sight=chosen)
    verdicts = {verdict.target: verdict for verdict in battle.look("Ann").verdicts}
    assert verdicts["Shield"].can_hit
    assert ("hidden by Shield" in verdicts["Bob"].words) == chosen
    assert allows(battle, "attack", "Ann", "Bob") != chosen


@BOTH_WAYS
def test_figures_block_the_way_of_figures_but_not_of_vehicles(chosen):
    doorway = wall(200, 0, 216, 80), wall(200, 112, 216, 1000)
    units = red("Ann", 170, 96), blue("Bob", 208, 96), *crewed("Jeep", "red", 100, 96)
    battle = Battle(*units, walls=doorway, rolls=[6], figures_block_way=chosen)
    assert allows(battle, "walk", "Ann", to=(250, 150)) != chosen
    assert battle.do("drive", "Jeep", to=(300, 96))["Bob"].health == 3


def test_a_squad_in_single_file_is_not_in_its_own_way():
    file = red("A", 100, 100), red("B", 132, 100), red("C", 164, 100)
    moves = {"A": (228, 100), "B": (260, 100), "C": (292, 100)}
    assert Battle(*file, figures_block_way=True).do("squad", moves=moves).spot("A") == (228, 100, 0)


@BOTH_WAYS
def test_hulls_block_the_way(chosen):
    battle = Battle(red("Ann", 100, 100), tank("Jeep", "blue", 164, 100), rolls=[4], hulls_block_way=chosen)
    assert allows(battle, "walk", "Ann", to=(231, 100)) != chosen


@BOTH_WAYS
def test_water_blocks_the_way(chosen):
    battle = Battle(
        red("Ann", 100, 100), areas=[water(120, 0, 150, 1000)], rolls=[6], water_blocks_way=chosen
    )
    assert allows(battle, "walk", "Ann", to=(200, 100)) != chosen


@BOTH_WAYS
def test_special_creatures_jump(chosen):
    battle = Battle(red("Rex", 100, 100, kind="junior-creature"), special_creatures_jump=chosen)
    assert allows(battle, "jump", "Rex", to=(196, 100)) == chosen


@BOTH_WAYS
def test_whoever_is_inside_can_be_targeted(chosen):
    units = red("Ann", 100, 100, weapon="medium"), *crewed("Jeep", "blue", 200, 100)
    battle = Battle(*units, crew_are_targets=chosen)
    assert ("Jeep driver" in {verdict.target for verdict in battle.look("Ann").verdicts}) == chosen
    assert allows(battle, "attack", "Ann", "Jeep driver") == chosen
    assert (battle["Jeep driver"].health, battle["Jeep"].health) == (2 if chosen else 5, 10)


@BOTH_WAYS
@pytest.mark.parametrize(("height", "is_deadly"), [(96, False), (192, True)])
def test_vehicles_go_over_an_edge(chosen, height, is_deadly):
    cliff = wall(0, 0, 200, 200, height)
    battle = Battle(*crewed("Jeep", "red", 100, 100, z=height), walls=[cliff], vehicles_fall=chosen)
    assert allows(battle, "drive", "Jeep", to=(300, 100)) == chosen
    assert battle["Jeep"].alive == battle["Jeep driver"].alive == (not (chosen and is_deadly))


@BOTH_WAYS
def test_a_vehicle_stops_on_a_figure(chosen):
    battle = Battle(*crewed("Jeep", "red", 100, 100), blue("Bob", 200, 100), stop_on_figures=chosen)
    assert allows(battle, "drive", "Jeep", to=(200, 100)) == chosen
    assert battle["Bob"].health == (3 if chosen else 5)


@BOTH_WAYS
def test_turning_on_the_spot_runs_over(chosen):
    figures = blue("Swept", 122, 122), blue("Spared", 122, 78)
    battle = Battle(*crewed("Jeep", "red", 100, 100), *figures, turning_runs_over=chosen)
    battle.do("turn", "Jeep", heading_deg=90)
    assert (battle["Swept"].health, battle["Spared"].health) == (3 if chosen else 5, 5)


@BOTH_WAYS
def test_turning_on_the_spot_costs_a_move(chosen):
    battle = Battle(*crewed("Jeep", "red", 100, 100), turning_costs_move=chosen)
    assert battle.do("turn", "Jeep", heading_deg=90).points == (4 if chosen else 7)


@BOTH_WAYS
def test_a_repair_starts_after_points_are_spent(chosen):
    battle = Battle(*crewed("Jeep", "red", 100, 100), repair_after_spending=chosen).set("Jeep", health=2)
    assert allows(battle.do("drive", "Jeep", to=(200, 100)), "repair", "Jeep") == chosen


@BOTH_WAYS
def test_a_stationary_turret_must_face_its_target(chosen):
    battle = Battle(
        *crewed("Gun", "red", 200, 100, "turret"), blue("Bob", 100, 100), turrets_must_face=chosen
    )
    assert allows(battle, "attack", "Gun", "Bob") != chosen


@BOTH_WAYS
@pytest.mark.parametrize(("kind", "restored"), [("junior-creature", 12), ("senior-creature", 15)])
def test_special_creatures_earn_kills(chosen, kind, restored):
    units = red("Rex", 100, 100, kind=kind), blue("One", 150, 100), blue("Two", 100, 150)
    battle = Battle(*units, special_creatures_earn_kills=chosen).set("Rex", health=4)
    battle.do("attack", "Rex", "One").next_round().do("attack", "Rex", "Two")
    assert battle["Rex"].health == (restored if chosen else 4)


@BOTH_WAYS
def test_only_minifigs_count_as_kills(chosen):
    units = red("Ann", 100, 100, weapon="melee"), blue("Tin", 120, 100, kind="robot")
    battle = Battle(*units, only_minifig_kills_count=chosen).do("attack", "Ann", "Tin")
    assert battle["Ann"].counters["kills"] == (0 if chosen else 1)


@BOTH_WAYS
def test_a_defender_holds_a_base(chosen):
    bases = base("red", 0, 0, 50, 50), base("blue", 300, 300, 400, 400)
    units = red("Ann", 290, 320), blue("Bob", 380, 380)
    battle = Battle(*units, areas=bases, victory="base", defenders_hold_base=chosen)
    battle.do("jump", "Ann", to=(320, 320)).do("end-turn").do("end-turn")
    assert battle.state.winners == (None if chosen else ["red"])


@BOTH_WAYS
def test_running_over_ends_the_turn(chosen):
    battle = Battle(*crewed("Jeep", "red", 100, 100), blue("Bob", 180, 100), run_over_ends_turn=chosen)
    assert battle.do("drive", "Jeep", to=(280, 100)).turn == ("blue" if chosen else "red")


@BOTH_WAYS
def test_a_repair_brings_the_crew_back(chosen):
    battle = Battle(*crewed("Jeep", "red", 100, 100), repair_revives_crew=chosen).set("Jeep", health=0)
    battle.do("repair", "Jeep").next_round()
    assert (battle["Jeep"].health, battle["Jeep driver"].health) == (7, 5 if chosen else 0)
    assert allows(battle, "drive", "Jeep", to=(200, 100)) == chosen
