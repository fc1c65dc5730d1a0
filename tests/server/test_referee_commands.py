"""Dice, undo, consent, and commands that come twice."""

import pytest

from rules.play import Command, Refusal
from rules.table import Place
from server.referee.match import Actor
from server.referee.views import replay
from server.wire import Act
from tests.server.games import BLUE, HOST, RED, watched

ATTACK = {"unit": "Ember", "target": "Frost"}


def refusal_of(work, *arguments, **keys):
    with pytest.raises(Refusal) as refused:
        work(*arguments, **keys)
    return refused.value.name


def test_a_real_die_is_tapped_in(room, faces):
    table = watched(room, real_dice=True)
    table.act(RED, "roll", unit="Ember")
    assert (table.question.die_sides, table.points) == (6, 7)
    assert refusal_of(table.answer, RED, "7") == "no-such-answer"
    table.answer(RED, "5")
    assert ([roll.face for roll in table.view.events[-1].rolls], table.points) == ([5], 5)


@pytest.mark.parametrize("real_dice", [False, True])
def test_undo_never_grants_a_fresh_roll(room, faces, real_dice):
    table = watched(room, real_dice=real_dice)
    faces.append(1)
    table.act(RED, "roll", unit="Ember")
    if real_dice:
        table.answer(RED, "1")
    table.undo(RED)
    assert table.points == 7
    table.act(RED, "roll", unit="Blaze")
    assert ([roll.face for roll in table.view.events[-1].rolls], table.view.questions) == ([1], ())


def test_a_refused_command_keeps_its_roll(table, faces):
    faces.append(1)
    assert refusal_of(table.act, RED, "walk", unit="Ember", to=Place(x_mm=250, y_mm=30)) == "too-far"
    table.act(RED, "roll", unit="Ember")
    assert [roll.face for roll in table.view.events[-1].rolls] == [1]


def test_undoing_another_teams_action_needs_a_yes(table):
    table.act(RED, "attack", **ATTACK)
    table.undo(BLUE)
    table.undo(BLUE)
    assert (table.question.teams, table.unit("Frost").health) == (("red",), 2)
    table.answer(RED, "no")
    assert (table.view.questions, table.unit("Frost").health) == ((), 2)
    table.undo(BLUE)
    table.answer(RED, "yes")
    assert table.view.state == table.room.match.book.opening.state
    assert refusal_of(table.undo, HOST) == "nothing-to-undo"


def test_a_request_to_undo_lapses_when_play_goes_on(table):
    table.act(RED, "attack", **ATTACK)
    table.undo(BLUE)
    table.act(BLUE, "end-turn")
    assert table.view.questions == ()


def test_a_correction_needs_a_yes_and_the_log_says_who(table):
    table.act(RED, "correct", unit="Ember", values={"health": 9})
    assert table.unit("Ember").health == 5
    assert "Ember's health set to 9" in table.question.words
    table.answer(BLUE, "yes")
    assert (table.unit("Ember").health, table.view.events[-1].by) == (9, "Red player, agreed by Blue player")
    table.act(HOST, "correct", values={"points": 3})
    assert (table.points, table.view.events[-1].by) == (3, "Host")


def test_changing_team_does_not_let_a_player_agree_with_themselves(table):
    table.act(RED, "correct", unit="Ember", values={"health": 9})
    assert refusal_of(table.answer, Actor(RED.name, ("blue",), seat=RED.seat), "yes") == "forbidden"


def test_a_phone_passed_round_is_asked_on_that_phone(table):
    everyone = Actor("Everyone", ("red", "blue"), seat="all")
    table.act(everyone, "correct", unit="Ember", values={"health": 9})
    table.answer(everyone, "yes")
    assert table.unit("Ember").health == 9


@pytest.mark.parametrize(
    "command",
    [
        {"unit": "Ember", "values": {"health": -1}},
        {"unit": "Ember", "values": {"health": "lots"}},
        {"unit": "Ember", "values": {"luck": 1}},
        {"values": {"gold": 1}},
        {},
    ],
)
def test_a_senseless_correction_is_refused_before_anybody_is_asked(table, command):
    assert refusal_of(table.act, RED, "correct", **command) == "bad-correction"
    assert table.view.questions == ()


def test_a_shot_can_be_overruled_with_consent(table):
    assert refusal_of(table.act, RED, "attack", unit="Blaze", target="Frost")
    table.act(RED, "attack", overruled=True, unit="Blaze", target="Frost")
    table.answer(BLUE, "yes")
    assert table.unit("Frost").health == 4


def test_a_resent_command_and_a_double_tap_apply_once(table, faces):
    faces.append(3)
    roll = Act(id="first", version=0, command=Command(action="roll", unit="Ember"))
    match = table.room.match
    match.act(RED, roll)
    match.act(RED, roll)
    assert refusal_of(match.act, RED, roll.model_copy(update={"id": "second"})) == "stale"
    assert (match.book.version, table.points) == (1, 5)


def test_the_replay_leaves_out_what_was_undone(table):
    table.act(RED, "end-turn")
    table.undo(RED)
    table.act(RED, "attack", **ATTACK)
    played = replay(table.room.match.book.log)
    assert [step.state.units["Frost"].health for step in played.steps] == [2]
    assert [c.value for c in played.summary if (c.team, c.label) == ("red", "Damage dealt")] == ["3"]
