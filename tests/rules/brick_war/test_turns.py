import pytest

from rules.play import Refusal
from tests.rules.brick_war.battle import Battle, base, blue, crewed, item, red, tank, unit

BASES = (base("red", 0, 0, 100, 100), base("blue", 300, 0, 400, 100))


def test_a_turn_has_seven_points_and_leftovers_are_lost():
    battle = Battle(red("Ann", 100, 100))
    assert (battle.turn, battle.points) == ("red", 7)
    battle.do("jump", "Ann", to=(150, 100)).do("end-turn")
    assert (battle.turn, battle.points) == ("blue", 7)
    assert battle.next_round().points == 7


def test_players_may_raise_the_points_and_give_a_handicap():
    battle = Battle(points_per_turn=10, extra_points={"blue": 2})
    assert battle.points == 10
    assert battle.do("end-turn").points == 12


def test_a_turn_ends_when_the_points_run_out():
    battle = Battle(red("Ann", 100, 100, weapon="light"))
    for x in (150, 200, 250):
        battle.do("jump", "Ann", to=(x, 100))
    assert battle.refuses("no-points", "jump", "Ann", to=(300, 100)).words == (
        "That costs 2 points, and you have 1 left."
    )
    assert battle.do("put-down", "Ann").turn == "blue"


def test_a_walk_that_is_paid_for_can_be_made_with_no_points_left():
    battle = Battle(red("Ann", 100, 100), rolls=[3]).set(points=2).do("roll", "Ann")
    assert (battle.turn, battle.points) == ("red", 0)
    assert battle.do("walk", "Ann", to=(196, 100)).turn == "blue"


def test_three_players_go_in_any_order_they_like():
    battle = Battle(unit("Gus", "green", 500, 500), turn_order={"green": 1, "red": 2, "blue": 3})
    assert [battle.turn, *(battle.do("end-turn").turn for _ in range(3))] == ["green", "red", "blue", "green"]


@pytest.mark.parametrize(
    ("refusal", "command"),
    [
        ("unknown-action", ("dance", "Ann")),
        ("no-unit", ("jump",)),
        ("no-place", ("jump", "Ann")),
        ("off-table", ("jump", "Ann", None, (-5, 100))),
        ("not-placed", ("jump", "Boxed", None, (5, 100))),
        ("no-target", ("attack", "Ann")),
        ("self-target", ("attack", "Ann", "Ann")),
        ("no-heading", ("face", "Ann")),
        ("not-a-figure", ("jump", "Jeep", None, (5, 100))),
        ("not-a-vehicle", ("drive", "Ann", None, (5, 100))),
    ],
)
def test_a_command_that_makes_no_sense_is_refused(refusal, command):
    battle = Battle(red("Ann", 20, 100), red("Boxed"), tank("Jeep", "red", 500, 500))
    assert not battle.refuses(refusal, *command).may_overrule


def duel(*more, **settings):
    ann = red("Ann", 100, 200, weapon="melee")
    return Battle(ann, blue("Bob", 120, 200, vip=True), *more, alone=True, **settings)


def test_the_last_team_standing_wins_and_an_empty_vehicle_does_not_stand():
    battle = duel(tank("Jeep", "blue", 500, 500)).do("attack", "Ann", "Bob")
    assert battle.state.winners == ["red"]
    battle.refuses("game-over", "end-turn")


def test_a_figure_left_in_the_box_does_not_keep_its_team_in():
    assert duel(blue("Boxed")).do("attack", "Ann", "Bob").state.winners == ["red"]


def test_a_beaten_team_is_skipped():
    battle = duel(unit("Gus", "green", 500, 500)).do("attack", "Ann", "Bob")
    assert (battle.state.winners, battle.turn) == (None, "green")


def test_a_blast_that_kills_everybody_is_a_draw():
    army = (*crewed("Jeep", "red", 100, 100), blue("Bob", 145, 100))
    battle = Battle(*army, alone=True, blast_spares_shooter=False).set("Jeep", health=1).set("Bob", health=1)
    assert battle.do("attack", "Jeep", "Bob").state.winners == []


def test_killing_the_vip_wins_only_in_that_game():
    others = (red("Queen", 10, 10, vip=True), blue("Ben", 500, 500))
    assert duel(*others, victory="vip").do("attack", "Ann", "Bob").state.winners == ["red"]
    assert duel(*others).do("attack", "Ann", "Bob").state.winners is None


def test_bringing_the_flag_to_your_own_base_wins():
    battle = Battle(red("Ann", 250, 50), areas=BASES, items=(item("flag", 260, 50),), victory="flag")
    battle.do("pick-up", "Ann", item="flag").do("jump", "Ann", to=(160, 50))
    assert battle.state.winners is None
    assert battle.do("jump", "Ann", to=(90, 50)).state.winners == ["red"]


def test_the_flag_wins_nothing_in_the_enemys_base_or_in_the_base_where_it_started():
    battle = Battle(red("Ann", 90, 50), areas=BASES, items=(item("flag", 80, 50),), victory="flag")
    assert battle.do("pick-up", "Ann", item="flag").state.winners is None
    battle = Battle(red("Ann", 250, 50), areas=BASES, items=(item("flag", 260, 50),), victory="flag")
    assert battle.do("pick-up", "Ann", item="flag").do("jump", "Ann", to=(320, 50)).state.winners is None


def test_a_base_is_captured_by_beginning_a_turn_in_it():
    battle = Battle(red("Ann", 250, 50), areas=BASES, victory="base").do("jump", "Ann", to=(320, 50))
    assert battle.do("end-turn").state.winners is None
    assert battle.do("end-turn").state.winners == ["red"]


def test_a_defender_saves_a_base():
    battle = Battle(red("Ann", 250, 50), blue("Bob", 450, 50), areas=BASES, victory="base")
    battle.do("jump", "Ann", to=(320, 50)).do("end-turn").do("jump", "Bob", to=(390, 50)).do("end-turn")
    assert (battle.state.winners, battle.turn) == (None, "red")


@pytest.mark.parametrize(
    ("refusal", "army", "more"),
    [
        ("one-team", [red("Ann", 1, 1)], {"alone": True}),
        ("no-fighters", [tank("Jeep", "green", 100, 100)], {}),
        ("no-flag", [], {"victory": "flag", "areas": BASES}),
        ("no-base", [], {"victory": "base", "areas": BASES[:1]}),
        ("no-vip", [red("Ann", 1, 1, vip=True)], {"victory": "vip"}),
    ],
)
def test_a_game_that_could_not_be_won_does_not_start(refusal, army, more):
    with pytest.raises(Refusal) as caught:
        Battle(*army, **more)
    assert caught.value.name == refusal


def test_correcting_health_to_nothing_kills_and_can_end_the_game():
    battle = duel().set("Bob", health=0)
    assert (battle["Bob"].pose, battle.state.winners) == (None, ["red"])


def test_correcting_the_dead_brings_them_back_armed_and_reopens_the_game():
    battle = Battle(red("Ann", 100, 100, weapon="melee"), blue("Bob", 120, 100, weapon="sniper"), alone=True)
    battle.do("attack", "Ann", "Bob").set("Bob", health=2)
    assert (battle.state.winners, battle.lying, battle["Bob"].notes) == (None, [], ["sniper rifle"])
    assert (battle.spot("Bob"), battle.turn) == ((120, 100, 0), "blue")


def test_placing_a_driver_by_hand_frees_the_seat():
    battle = Battle(*crewed("Jeep", "red", 100, 100)).do("place", "Jeep driver", to=(300, 300))
    battle.refuses("no-crew", "drive", "Jeep", to=(150, 100))
