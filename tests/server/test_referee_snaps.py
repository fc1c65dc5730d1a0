"""A whole turn's moves that arrive at once."""

import pytest

from rules.table import Place
from tests.server.games import ARMIES, RED, Players, refusal_of, scenario
from vision.things import Sighting

CREWED = ARMIES | {"Flint": ("red", (100, 300), {"inside": "Buggy"})}


def unwatched(room, **keys):
    room.start("brick-war", scenario(**keys))
    return Players(room)


@pytest.fixture
def table(room, faces):
    return unwatched(room)


def test_each_move_is_asked_about_and_charged_until_the_points_run_out(table, faces):
    table.snap(Ember=(210, 40), Spark=(20, 40), Blaze=(220, 230), Flint=(100, 460))
    faces += [6, 6, 6]
    for points in (5, 3, 1):
        table.answer(RED, "roll")
        assert table.points == points
    assert table.question.words == "Flint was moved. That costs 2 points, and you have 1 left."
    assert (table.view.unseen, list(table.ghosts)) == ((), ["Flint"])


def test_a_figure_may_end_where_another_stood(room, faces):
    armies = {
        "Ember": ("red", (100, 100), {}),
        "Rex": ("red", (220, 100), {"kind": "light-vehicle"}),
        "Flint": ("red", (220, 100), {"inside": "Rex"}),
        "Frost": ("blue", (900, 400), {}),
    }
    table = unwatched(room, armies=armies)
    table.snap(Ember=(220, 100), Rex=(400, 100))
    faces.append(4)
    table.answer(RED, "roll")
    assert (table.unit("Ember").pose.spot, table.unit("Rex").pose.spot) == ((220, 100), (400, 100))
    assert (table.points, table.unit("Ember").inside, table.view.questions) == (2, None, ())


def test_a_driver_who_drove_and_got_out_did_so_in_that_order(room, faces):
    table = unwatched(room, armies=CREWED)
    table.snap(Flint=(300, 345), Buggy=(300, 300))
    assert (table.points, table.unit("Flint").inside, table.view.questions) == (2, None, ())
    assert table.unit("Buggy").pose.spot == (300, 300)


def test_a_passenger_left_behind_got_out_before_the_drive(room, faces):
    car = {"Buggy": ("red", (100, 300), {"kind": "medium-vehicle", "seats": 2})}
    table = unwatched(room, armies=CREWED | car | {"Blaze": ("red", (100, 300), {"inside": "Buggy"})})
    table.snap(Buggy=(220, 300), Flint=(100, 345))
    assert (table.unit("Flint").pose.spot, table.unit("Buggy").pose.spot) == ((100, 345), (220, 300))
    assert (table.view.questions, table.view.events[-1].rolls) == ((), ())


def test_a_figure_on_a_moved_vehicle_got_in_first(table):
    table.snap(Buggy=(300, 300), Flint=(305, 300))
    assert (table.points, table.unit("Flint").inside, table.view.questions) == (2, "Buggy", ())


def test_an_open_question_outlasts_a_photo_that_does_not_show_its_piece(table):
    table.snap(Ember=(900, 100))
    table.snap(Frost=(240, 100))
    assert table.question.unit == "Ember"
    table.snap(Ember=(100, 100))
    assert (table.view.questions, table.view.ghosts) == ((), ())


def test_a_restart_keeps_the_questions_and_errands_that_a_photo_raised(table, faces):
    table.snap(Frost=(240, 100))
    faces.append(4)
    table.act(RED, "walk", unit="Blaze", to=Place(x_mm=200, y_mm=220))
    table.snap(Ember=(900, 100), Blaze=(100, 200))
    before = table.view
    assert (table.question.unit, table.ghosts["Blaze"].words) == ("Ember", "Put Blaze here.")
    table.room.resume(before.id)
    assert table.view == before


def test_a_photo_from_before_the_game_moved_on_does_no_harm(table, faces):
    room, late = table.room, [Sighting("Ember", 100, 100, 0, 0)]
    faces.append(4)
    table.act(RED, "roll", unit="Ember")
    room.see_snap(late, room.match.number, 0)
    table.act(RED, "walk", unit="Ember", to=Place(x_mm=200, y_mm=60))
    before = table.view
    for game, version in ((before.id, 1), (before.id + 1, before.version), (before.id, 99)):
        assert refusal_of(room.see_snap, late, game, version) == "stale"
    assert table.view == before


@pytest.mark.parametrize("snaps_before", [0, 1])
def test_a_move_tapped_on_the_phone_is_not_taken_back_by_a_piece_that_has_yet_to_follow(
    table, faces, snaps_before
):
    for _ in range(snaps_before):
        table.snap(Frost=(240, 100))
    faces.append(4)
    table.act(RED, "walk", unit="Ember", to=Place(x_mm=200, y_mm=60))
    table.snap(Ember=(100, 100))
    assert (table.unit("Ember").pose.spot, table.ghosts["Ember"].words) == ((200, 60), "Put Ember here.")
    table.snap(Frost=(240, 100))
    assert (table.view.version, table.view.ghosts, table.view.questions) == (1, (), ())
