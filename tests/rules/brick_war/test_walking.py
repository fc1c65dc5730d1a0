import pytest

from rules.table import Ladder, Pose
from tests.rules.brick_war.battle import Battle, blue, crewed, red, tank, wall, water

ANN = red("Ann", 100, 100)
REX = red("Rex", 100, 100, kind="junior-creature")
LADDER = Ladder(id="ladder", foot=Pose(x_mm=190, y_mm=100), top=Pose(x_mm=210, y_mm=100, z_mm=192))
TOWER = wall(200, 50, 300, 150, 192)


def test_a_walk_costs_two_points_and_goes_up_to_one_roll():
    battle = Battle(ANN, rolls=[3, 3])
    assert battle.refuses("too-far", "walk", "Ann", to=(212, 100)).words == "Two studs too far."
    assert battle.do("walk", "Ann", to=(196, 100)).points == 5
    assert battle.spot("Ann") == (196, 100, 0)


def test_a_walk_may_be_declared_and_then_made_and_repeated_with_a_new_roll():
    battle = Battle(ANN, rolls=[2, 5]).do("roll", "Ann")
    assert battle.points == 5
    battle.refuses("rolled-already", "roll", "Ann")
    battle.refuses("too-far", "walk", "Ann", to=(196, 100))
    assert battle.do("walk", "Ann", to=(164, 100)).points == 5
    assert battle.do("walk", "Ann", to=(324, 100)).points == 3


def test_a_roll_does_not_keep_until_the_next_turn():
    battle = Battle(ANN, rolls=[6, 1]).do("roll", "Ann").do("end-turn").next_round()
    battle.refuses("too-far", "walk", "Ann", to=(196, 100))


def test_a_house_rule_can_forbid_walking_twice():
    battle = Battle(ANN, rolls=[6], repeat_moves=False).do("walk", "Ann", to=(150, 100))
    battle.refuses("moved-already", "walk", "Ann", to=(200, 100))


def test_nobody_is_asked_to_roll_for_a_walk_that_no_roll_allows():
    Battle(ANN).refuses("too-far", "walk", "Ann", to=(300, 100))


@pytest.mark.parametrize(("preset", "slack_mm"), [("family", 16), ("strict", 4)])
def test_a_move_may_be_a_little_too_long(preset, slack_mm):
    battle = Battle(ANN, rolls=[1, 1], preset=preset)
    battle.refuses("too-far", "walk", "Ann", to=(132.5 + slack_mm, 100))
    assert battle.do("walk", "Ann", to=(132 + slack_mm, 100)).points == 5


def test_a_space_can_be_given_another_size():
    assert (
        Battle(ANN, rolls=[2], space_mm=50).do("walk", "Ann", to=(200, 100)).said.endswith("walks 2 spaces.")
    )


@pytest.mark.parametrize(
    ("army", "scenery", "blamed"),
    [
        ((), {"walls": (wall(120, 20, 136, 180),)}, "a wall"),
        ((), {"areas": (water(120, 20, 136, 180),)}, "water"),
        ((tank("Van", "blue", 130, 100, heading=90, hull_studs=(20, 4)),), {}, "Van"),
    ],
)
def test_distance_is_the_shortest_way_round(army, scenery, blamed):
    battle = Battle(ANN, *army, rolls=[4, 6], **scenery)
    assert battle.refuses("too-far", "walk", "Ann", to=(160, 100)).words.endswith(f"going round {blamed}.")
    assert battle.do("walk", "Ann", to=(160, 100)).spot("Ann") == (160, 100, 0)


def test_a_move_through_a_wall_can_be_overruled_and_is_still_paid_for():
    battle = Battle(ANN, walls=(wall(120, 0, 136, 1000),), rolls=[6])
    assert (
        battle.refuses("blocked", "walk", "Ann", to=(160, 100)).words
        == "Ann can't get there: a wall is in the way."
    )
    assert battle.do("walk", "Ann", to=(160, 100), overruled=True).points == 5
    assert battle.spot("Ann") == (160, 100, 0)


def test_a_figure_needs_a_gap_of_fourteen_mm_and_passes_other_figures():
    def gate(width):
        walls = (wall(120, 0, 136, 93), wall(120, 93 + width, 136, 1000))
        return Battle(ANN, blue("Bob", 128, 100), walls=walls, rolls=[2])

    gate(13).refuses("blocked", "walk", "Ann", to=(160, 100))
    assert gate(14).do("walk", "Ann", to=(160, 100)).spot("Ann") == (160, 100, 0)


def test_a_figure_needs_thirty_eight_mm_of_headroom():
    def arch(bottom):
        return Battle(ANN, walls=(wall(120, 0, 136, 1000, bottom_mm=bottom),), rolls=[2])

    arch(37).refuses("blocked", "walk", "Ann", to=(160, 100))
    assert arch(38).do("walk", "Ann", to=(160, 100)).spot("Ann") == (160, 100, 0)


def test_a_step_of_a_brick_and_a_plate_is_free():
    Battle(ANN, walls=(wall(120, 50, 200, 150, 16),)).refuses("blocked", "walk", "Ann", to=(160, 100))
    battle = Battle(ANN, walls=(wall(120, 50, 200, 150, 12.8),), rolls=[2])
    assert battle.do("walk", "Ann", to=(160, 100)).spot("Ann") == (160, 100, 12.8)


@pytest.mark.parametrize("kind", ["minifig", "junior-creature"])
@pytest.mark.parametrize("action", ["walk", "jump"])
@pytest.mark.parametrize(("height", "health_left"), [(188.8, True), (192, False)])
def test_a_fall_is_harmless_below_six_spaces_and_kills_from_six(kind, action, height, health_left):
    battle = Battle(
        red("Ann", 220, 100, height, kind=kind), walls=(wall(200, 50, 300, 150, height),), rolls=[3]
    )
    ann = battle.do(action, "Ann", to=(160, 100))["Ann"]
    assert (ann.alive, ann.health) == (health_left, ann.max_health * health_left)


def test_a_safe_way_down_wins_over_a_deadly_short_cut():
    walls = (TOWER, wall(200, 150, 300, 180, 96))
    battle = Battle(red("Ann", 210, 120, 192), walls=walls, rolls=[4])
    assert battle.do("walk", "Ann", to=(180, 120))["Ann"].alive


def test_a_jump_across_costs_two_and_clears_water_and_anything_up_to_a_space_high():
    battle = Battle(ANN, walls=(wall(120, 0, 136, 1000, 32),), areas=(water(140, 0, 180, 1000),))
    battle.refuses("too-far", "jump", "Ann", to=(201, 100))
    battle.refuses("no-floor", "jump", "Ann", to=(160, 100))
    assert battle.do("jump", "Ann", to=(196, 100)).points == 5
    Battle(ANN, walls=(wall(120, 0, 136, 1000, 35.2),)).refuses("blocked", "jump", "Ann", to=(196, 100))


def test_a_jump_up_lands_at_most_three_spaces_higher_and_one_sideways():
    battle = Battle(ANN, walls=(wall(120, 50, 200, 150, 96), wall(20, 50, 80, 150, 99.2)))
    battle.refuses("too-high", "jump", "Ann", to=(70, 100))
    battle.refuses("too-far", "jump", "Ann", to=(140, 100))
    assert battle.do("jump", "Ann", to=(132, 100)).spot("Ann") == (132, 100, 96)


def test_a_ladder_costs_one_point_from_within_a_space_of_either_end():
    battle = Battle(red("Ann", 158, 100), red("Amy", 157, 100), walls=(TOWER,), ladders=(LADDER,))
    battle.refuses("too-far", "climb", "Amy", ladder="ladder")
    battle.refuses("no-ladder", "climb", "Ann", ladder="rope")
    battle.refuses("off-ladder", "climb", "Ann", to=(260, 100), ladder="ladder")
    assert battle.do("climb", "Ann", ladder="ladder").spot("Ann") == (210, 100, 192)
    assert battle.do("climb", "Ann", ladder="ladder").spot("Ann") == (190, 100, 0)
    assert (battle.points, battle["Ann"].health) == (5, 5)


def test_a_door_is_a_wall_until_opened_for_one_point_from_within_a_space():
    walls = (
        wall(132, 0, 140, 84),
        wall(132, 84, 140, 116, door="closed", id="gate"),
        wall(132, 116, 140, 1000),
    )
    battle = Battle(ANN, red("Amy", 99, 100), walls=walls, rolls=[2, 1])
    battle.refuses("blocked", "walk", "Ann", to=(160, 100))
    battle.refuses("too-far", "door", "Amy", door="gate")
    battle.refuses("no-door", "door", "Ann", door="hatch")
    assert battle.do("door", "Ann", door="gate").points == 6
    battle.do("walk", "Ann", to=(136, 100)).refuses("in-doorway", "door", "Ann", door="gate")
    assert battle.do("walk", "Ann", to=(160, 100)).do("door", "Ann", door="gate").points == 1
    assert battle.state.table.walls[1].door == "closed"


def test_turning_on_the_spot_is_free():
    battle = Battle(REX).do("face", "Rex", heading_deg=90)
    assert (battle["Rex"].pose.heading_deg, battle.points) == (90, 7)


def test_the_seated_cannot_walk():
    Battle(*crewed("Jeep", "red", 100, 100)).refuses("inside", "walk", "Jeep driver", to=(200, 100))


def trio(third=red("Cy", 100, 300), **settings):  # noqa: B008
    return Battle(ANN, red("Amy", 100, 200), third, **settings)


def test_a_squad_of_three_goes_four_spaces_for_four_points_with_no_roll():
    battle = trio()
    battle.refuses("too-far", "squad", moves={"Ann": (228, 100), "Amy": (228, 200), "Cy": (233, 300)})
    assert battle.do("squad", moves={"Ann": (228, 100), "Amy": (228, 200), "Cy": (150, 300)}).points == 3
    assert battle.spot("Cy") == (150, 300, 0)


def test_a_squad_keeps_within_thirty_degrees_of_its_mean_direction():
    # 57.7 mm aside in 100 is 30°.
    trio().refuses("not-together", "squad", moves={"Ann": (200, 41), "Amy": (200, 200), "Cy": (200, 359)})
    assert trio().do("squad", moves={"Ann": (200, 43), "Amy": (200, 200), "Cy": (200, 357)}).points == 3


def test_a_squad_is_three_characters_and_no_special_creature():
    moves = {"Ann": (150, 100), "Amy": (150, 200)}
    trio().refuses("not-a-squad", "squad", moves=moves)
    trio().refuses("not-a-squad", "squad", "Ann", to=(150, 100), **{"with": ["Amy", "Blue sentry"]})
    trio(red("Cy", 100, 300, kind="junior-creature")).refuses(
        "not-a-character", "squad", moves=moves | {"Cy": (150, 300)}
    )


def test_on_a_phone_a_squad_follows_its_leader():
    battle = trio().do("squad", "Ann", to=(180, 120), **{"with": ["Amy", "Cy"]})
    assert [battle.spot("Amy"), battle.spot("Cy")] == [(180, 220, 0), (180, 320, 0)]


def test_a_house_rule_can_make_squads_roll():
    trio(squads_roll=True, rolls=[2]).refuses(
        "too-far", "squad", "Ann", to=(196, 100), **{"with": ["Amy", "Cy"]}
    )


def test_a_unit_put_down_by_finger_stands_on_what_is_there():
    assert Battle(ANN, walls=(TOWER,)).do("place", "Ann", to=(250, 100)).spot("Ann") == (250, 100, 192)
