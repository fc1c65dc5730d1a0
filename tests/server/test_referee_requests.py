"""A yes is to what really happens."""

import pytest

from rules.play import Refusal
from rules.table import Place, Wall
from server.referee.history import whole_replay_json
from server.referee.orders import Actor
from server.wire import ComputerSeat, Sit
from tests.server.games import ARMIES, BLUE, HOST, RED, Players, demo_game, refusal_of, scenario, watched

WALL = Wall(id="wall", footprint_mm=((160, 0), (168, 0), (168, 500), (160, 500)), height_mm=57.6)


def test_a_correction_lists_every_number_that_it_changes(table):
    table.act(RED, "correct", unit="Ember", values={"health": 4, "kills": 2})
    question = table.question
    table.answer(BLUE, "yes")
    ember = table.unit("Ember")
    assert question.details == (
        f"Ember's health goes from 5/5 to {ember.health:g}/{ember.max_health:g}.",
        "Ember's kills: from 0 to 2.",
        "Ember is now marked: veteran.",
    )
    assert all(detail in question.words for detail in question.details)


def test_wrecking_a_vehicle_mentions_its_driver(room):
    table = watched(room, armies=ARMIES | {"Flint": ("red", (100, 300), {"inside": "Buggy"})})
    table.act(BLUE, "correct", unit="Buggy", values={"health": 0})
    assert {"Buggy is out.", "Flint is out."} <= set(table.question.details)


def test_an_undo_lists_what_came_with_the_action(table):
    table.act(RED, "attack", unit="Ember", target="Frost")
    table.undo(BLUE)
    assert table.question.details == (
        "Frost's health goes from 2/5 to 5/5.",
        "Then it is red's turn, with 7 left to spend.",
    )


def test_an_overrule_names_the_unit_the_action_and_every_reason_and_shows_the_line(room):
    table = watched(room, armies=ARMIES | {"Frost": ("blue", (900, 100), {})}, walls=(WALL,))
    table.act(RED, "attack", overruled=True, unit="Ember", target="Frost")
    question = table.question
    assert question.headline == "Red player asks to overrule the referee on Ember's “attack” at Frost."
    reasons = " ".join(line for line in question.details if line.startswith("The referee says"))
    assert "range" in reasons.lower() or "too far" in reasons
    assert "wall" in reasons
    assert "Frost's health goes from 5/5 to 2/5." in question.details
    assert any(shape.line_mm for shape in question.shapes)


def test_an_overruled_walk_does_not_list_its_roll_as_a_loss(table, faces):
    faces.append(1)
    table.act(RED, "roll", unit="Ember")
    table.act(RED, "walk", overruled=True, unit="Ember", to=Place(x_mm=100, y_mm=4))
    assert table.question.details[1:] == ("Ember moves 3 spaces.",)


def test_a_request_to_place_a_unit_shows_the_spot(table):
    table.act(RED, "place", unit="Ember", to=Place(x_mm=420, y_mm=100))
    path = table.question.shapes[0]
    assert (path.line_mm, path.label) == (((100, 100), (420, 100)), "10 spaces")  # its token has the name
    assert table.question.details == ("Ember moves 10 spaces.",)


def test_a_request_for_points_lapses_with_the_turn(table):
    table.act(RED, "correct", values={"points": 2})
    table.act(RED, "end-turn")
    assert (table.view.questions, table.points) == ((), 7)
    assert table.said.startswith("Things have changed, so Red player no longer asks")


def test_a_request_for_health_outlasts_other_play_and_lapses_at_a_hit(table):
    table.act(BLUE, "correct", unit="Frost", values={"health": 4})
    table.act(RED, "end-turn")
    table.act(BLUE, "end-turn")
    assert "from 5/5 to 4/5" in table.question.words
    table.act(RED, "attack", unit="Ember", target="Frost")
    assert (table.view.questions, table.unit("Frost").health) == ((), 2)


def test_a_no_is_said_aloud_and_makes_nobodys_tap_stale(table):
    table.act(RED, "place", unit="Ember")
    table.answer(BLUE, "no")
    assert (table.said, table.view.version) == (
        "Blue player says no: Red player may not take off Ember at no cost.",
        0,
    )


def test_a_seat_taken_in_mid_game_is_announced_and_the_host_can_lock_them(table):
    room = table.room
    sam = room.sit(None, Sit(name="Sam", teams=("red",)))
    assert table.said == "Sam joins red."
    with room.playing() as match:
        match.lock_seats(True)
    for token in (None, sam):
        assert refusal_of(room.sit, token, Sit(name="Sam", teams=("blue",))) == "forbidden"
    room.sit(sam, Sit(name="Samuel", teams=("red",)))
    room.sit(None, Sit(name="Gran", teams=()))
    room.sit(None, Sit(name="Dad", teams=("blue",)), is_host=True)
    assert (room.view.seats_locked, len(room.view.seats)) == (True, 3)


def test_a_move_on_the_table_is_logged_to_its_player(table, faces):
    table.room.sit(None, Sit(name="Sam", teams=("red",)))
    faces.append(4)
    table.act(RED, "roll", unit="Ember")
    table.put("Ember", 200, 60)
    assert table.view.events[-1].by == "Sam"
    table.drag(RED, "Ember", 190, 30)
    assert table.view.events[-1].by == "Red player"


def test_no_view_or_request_tells_a_secret_guess(room):
    shown = []
    for guess in (3, 8):
        table = demo_game(room, "deep-space")
        table.act(RED, "guess", values={"guess": guess})
        table.undo(BLUE)
        table.act(BLUE, "guess", overruled=True, values={"guess": 5})
        view = table.view.model_dump_json(exclude={"id": True, "questions": {"__all__": {"id"}}})
        shown.append((view, "".join(whole_replay_json(room.match.rule_set, room.match.log))))
        room.leave()
    assert shown[0] == shown[1]


class TestAgainstTheComputer:
    COMPUTER = Actor("Computer", ("blue",))

    @pytest.fixture
    def table(self, room, faces):
        room.start("brick-war", scenario(), real_dice=True, computers={"blue": ComputerSeat(level="easy")})
        table = Players(room)
        table.look()
        table.act(RED, "attack", unit="Ember", target="Frost")
        faces.append(4)
        table.act(self.COMPUTER, "walk", unit="Frost", to=Place(x_mm=300, y_mm=40))
        return table

    def test_the_laptop_rolls_for_it_and_its_piece_waits_for_hands(self, table):
        match = table.room.match
        assert (match.misplaced(), table.view.provisional, table.view.dice) == (["Frost"], (), ())
        table.put("Frost", 400, 300)
        assert (match.misplaced(), table.view.questions, table.points) == (["Frost"], (), 5)
        table.put("Frost", 302, 41)
        assert (match.misplaced(), table.view.ghosts) == ([], ())

    def test_a_player_can_say_that_the_piece_is_there(self, table):
        with table.room.playing() as match:
            match.trust_placed(["Frost"])
        assert (match.misplaced(), table.view.ghosts, table.view.questions) == ([], (), ())

    def test_the_host_answers_for_it_and_an_undo_goes_back_to_the_players_action(self, table):
        table.undo(RED)
        assert (table.question.teams, "the computer has done since" in table.question.words) == ((), True)
        with pytest.raises(Refusal, match="host"):
            table.answer(BLUE, "yes")
        table.answer(HOST, "yes")
        assert table.view.state == table.room.match.opening.state

    def test_the_family_may_roll_for_it(self, table, faces):
        with table.room.playing() as match:
            match.set_computer("blue", ComputerSeat(level="easy", family_rolls=True))
        table.act(self.COMPUTER, "roll", unit="Wave")
        assert (table.question.teams, match.is_waiting) == (("red",), True)
        faces.append(2)
        with table.room.playing():
            match.set_computer("blue", ComputerSeat(level="easy"))
        assert (table.view.events[-1].rolls[0].face, match.is_waiting) == (2, False)
