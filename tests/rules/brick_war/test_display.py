"""What the phones are given to draw: overlays, buttons and the panel."""

import random

import pytest
from shapely import Point, Polygon

from rules import gate
from rules.play import Command, Refusal
from rules.table import Ladder, Pose
from tests.rules.brick_war.battle import GAME, Battle, at, blue, crewed, item, red, tank, wall, water

ANN = red("Ann", 100, 100, weapon="medium")


def shaded(overlay, style):
    area = Polygon()
    for shape in overlay.shapes:
        for ring in shape.rings_mm if shape.style == style else ():
            area = area.symmetric_difference(Polygon(ring).buffer(0))
    return area


def verdicts(overlay):
    return {verdict.target: verdict for verdict in overlay.verdicts}


def test_a_tapped_unit_has_a_verdict_in_words_for_each_enemy_on_the_table():
    army = (
        ANN,
        blue("Bob", 234.4, 100),
        blue("Ben", 100, 259),
        blue("Boxed"),
        *crewed("Van", "blue", 500, 100),
    )
    overlay = Battle(*army, walls=(wall(150, 50, 166, 150),)).look("Ann")
    said = {name: verdict.words for name, verdict in verdicts(overlay).items()}
    assert list(said) == ["Ben", "Bob", "Van", "Blue sentry"]
    assert said["Bob"] == "4.2 spaces, in range, hidden by a wall"
    assert said["Ben"] == "5 spaces, in range (close), in sight"
    assert [verdict.offer.refusal for verdict in overlay.verdicts[:2]] == [None, "Bob is hidden by a wall."]


def test_any_teams_unit_may_be_tapped_and_its_attack_is_greyed():
    verdict = verdicts(Battle(ANN, blue("Bob", 120, 100)).look("Bob"))["Ann"]
    assert (verdict.can_hit, verdict.offer.refusal) == (True, "It's red's turn.")


def test_before_the_roll_the_most_that_a_roll_could_give_is_shaded_and_said():
    battle = Battle(red("Ann", 500, 500), rolls=[2])
    assert shaded(battle.look("Ann"), "reach").bounds[2] == pytest.approx(692, abs=0.5)
    assert "6 spaces at most" in battle.look("Ann").words
    assert shaded(battle.do("roll", "Ann").look("Ann"), "reach").bounds[2] == pytest.approx(564, abs=0.5)


def test_a_target_shows_the_sight_line_and_the_wall_to_blame():
    overlay = Battle(ANN, blue("Bob", 230, 100), walls=(wall(150, 50, 166, 150),)).look(
        "Ann", "attack", "Bob"
    )
    assert shaded(overlay, "blame").bounds == (150, 50, 166, 150)
    assert [shape.line_mm for shape in overlay.shapes if shape.style == "blocked"] == [
        ((100, 100), (230, 100))
    ]


def test_a_cannon_shows_its_blast_and_who_is_in_it():
    overlay = Battle(*crewed("Jeep", "red", 100, 100), blue("Bob", 230, 100), red("Amy", 230, 120)).look(
        "Jeep", "", "Bob"
    )
    assert shaded(overlay, "blast").bounds == pytest.approx((204.6, 74.6, 255.4, 125.4), abs=0.1)
    assert overlay.words.endswith("In the blast: Bob and Amy (yours!).")


def test_choosing_a_move_shows_the_path_the_danger_and_the_targets_from_there():
    battle = Battle(ANN, blue("Bob", 350, 100, weapon="light"))
    overlay = battle.look("Ann", "walk", to=(228, 100))
    assert [(shape.line_mm, shape.label) for shape in overlay.shapes if shape.style == "path"] == [
        (((100, 100), (228, 100)), "4 spaces")
    ]
    assert shaded(overlay, "danger").bounds[0] == pytest.approx(222, abs=0.5)
    assert overlay.words == "4 spaces. Bob could hit you there."
    assert verdicts(overlay)["Bob"].can_hit
    assert not verdicts(battle.look("Ann", "walk"))["Bob"].can_hit


def test_an_empty_vehicle_is_no_danger():
    assert shaded(
        Battle(ANN, tank("Van", "blue", 300, 100, heading=180)).look("Ann", "walk"), "danger"
    ).is_empty


def test_a_deadly_fall_and_a_run_over_are_told_beforehand():
    battle = Battle(red("Ann", 220, 100, 192), walls=(wall(200, 50, 300, 150, 192),))
    assert "would kill Ann" in battle.look("Ann", "walk", to=(160, 100)).words
    assert shaded(battle.look("Ann"), "blame").contains(Point(160, 100))
    battle = Battle(*crewed("Jeep", "red", 100, 100), red("Amy", 180, 100))
    assert "Runs over Amy." in battle.look("Jeep", "drive", to=(300, 100)).words


def test_turning_a_gun_previews_what_it_would_cover():
    battle = Battle(*crewed("Jeep", "red", 100, 100, gun_turns=True), blue("Bob", 100, 200))
    assert [verdicts(battle.look("Jeep", "aim", heading_deg=to))["Bob"].can_hit for to in (0, 90)] == [
        False,
        True,
    ]


SCENERY = {
    "walls": (wall(330, 240, 346, 330), wall(250, 320, 290, 380, 19.2), wall(240, 250, 280, 280, 76.8)),
    "areas": (water(280, 200, 400, 230),),
}


@pytest.mark.parametrize(
    ("name", "action", "span_mm"),
    [("Ann", "walk", 210), ("Ann", "jump", 110), ("Jeep", "drive", 240), ("Jeep driver", "leave", 80)],
)
def test_a_spot_is_shaded_exactly_when_the_referee_allows_the_move(name, action, span_mm):
    army = [red("Ann", 300, 290)] if name == "Ann" else crewed("Jeep", "red", 305, 285, hull_studs=(5, 4))
    battle = Battle(*army, strict_slack_mm=0, **SCENERY)
    area, chance, seen = shaded(battle.look(name, action), "reach"), random.Random(4), set()
    for _ in range(40):
        spot = Point(300 + chance.uniform(-span_mm, span_mm), 290 + chance.uniform(-span_mm, span_mm))
        if area.boundary.distance(spot) < 4.5:  # feet so far inside a wall are moved out
            continue
        try:
            gate.play(
                GAME,
                battle.state,
                "red",
                Command(action=action, unit=name, to=at(spot.x, spot.y)),
                lambda *_: 6,
            )
            allowed = True
        except Refusal:
            allowed = False
        assert allowed == area.contains(spot), spot
        seen.add(allowed)
    assert seen == {True, False}


def test_a_lone_figure_has_few_buttons():
    offers = Battle(ANN).offers("Ann")
    assert {label: offer.price for label, offer in offers.items()} == {
        "Roll to walk": "2 points",
        "Jump 3": "2 points",
        "Attack": "3 points",
        "Put down the medium weapon": "1 point",
    }


def test_what_is_near_is_offered_and_what_is_nearly_near_is_greyed():
    ladder = Ladder(id="a", foot=Pose(x_mm=100, y_mm=80), top=Pose(x_mm=100, y_mm=60, z_mm=57.6))
    scenery = {"walls": (wall(60, 30, 140, 70), wall(60, 90, 70, 120, door="closed")), "ladders": (ladder,)}
    battle = Battle(
        red("Ann", 100, 100), tank("Jeep", "red", 180, 100), items=(item("light", 100, 120),), **scenery
    )
    offers = battle.offers("Ann")
    assert offers["Get into Jeep"].refusal == "Two studs too far from Jeep."
    for label in ("Open the door", "Pick up the light weapon", "Climb up"):
        assert offers[label].refusal is None
        battle.play(offers[label].command)
    assert battle.points == 4


def test_buttons_that_cost_too_much_are_greyed():
    offers = Battle(ANN).set(points=2).offers("Ann")
    assert (offers["Jump 3"].refusal, offers["Attack"].refusal) == (
        None,
        "That costs 3 points, and you have 2 left.",
    )


def test_only_the_team_whose_turn_it_is_has_buttons_of_its_own():
    battle = Battle(items=(item("light", 50, 50, "red"),))
    assert (list(battle.offers()), list(battle.offers(team="blue"))) == (["End turn", "Slide a weapon"], [])


def test_the_panel_shows_the_goal_and_who_is_standing():
    battle = Battle(red("Ann", 100, 100, weapon="melee"), blue("Bob", 120, 100)).do("attack", "Ann", "Bob")
    lines = [(line.team, line.label, line.value) for line in GAME.panel(battle.state)]
    assert lines[0] == (None, "Goal", "Last team standing")
    assert {("red", "Kills", "1"), ("blue", "Standing", "1 of 2")} <= set(lines)
