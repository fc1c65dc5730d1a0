"""A game is never lost, replaced or hidden without a word."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from shapely.errors import GEOSException

from rules.games import GAMES
from server.files.roster import parse_house_rules, parse_roster
from server.resuming import GOING_ON, go_on_or_leave
from server.room import Room
from server.store import FORMAT, Store, StoreError
from tests.server.games import ARMIES, HOST, RED, Players, refusal_of, scenario
from tests.serving import Served

ABOUT = GAMES["brick-war"].about
CITY = Path(__file__).parents[1] / "tables" / "game-city" / "roster.toml"


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


def restarted(room, change="SELECT 1", *values):
    room.store.close()
    with closing(sqlite3.connect(room.store.path)) as db, db:
        db.execute(change, values)
    return Room(Store(room.store.path.parent))


def test_the_same_command_goes_on_with_its_game_whatever_the_rosters_order(room):
    roster = parse_roster(CITY.read_bytes(), ABOUT)
    rules = parse_house_rules(b"extra_points = { %s = 1 }" % roster[0].team.upper().encode(), ABOUT)
    by_team = tuple(sorted(roster, key=lambda entry: entry.team))
    assert by_team != roster
    room.start("brick-war", scenario().model_copy(update={"roster": by_team, "poses": {}, "settings": rules}))
    again = restarted(room)
    assert go_on_or_leave(again, roster, "brick-war", rules) == [GOING_ON]
    assert again.match.number == room.match.number


@pytest.mark.parametrize(
    "told",
    [(scenario().roster[1:], None, None), (None, "skirmish", None), (None, None, {"points_per_turn": 9})],
    ids=["armies", "game", "house rules"],
)
def test_a_new_game_that_replaces_an_unfinished_one_says_so(table, told):
    again = restarted(table.room)
    (line,) = go_on_or_leave(again, *told)
    assert (again.match, again.view.message) == (None, line)
    assert "unfinished game of Brick War is kept" in line
    again.start("brick-war", scenario())
    assert (Players(again).said, len(again.store.games())) == (line, 2)


def test_an_outline_that_set_up_left_out_makes_no_other_army(room):
    told = scenario({"Ember": ("red", (90, 90), {}), "Frost": ("blue", (200, 90), {})})
    room.start("free-play", told)
    roster = [entry.model_copy(update={"hull_studs": (4, 4)}) for entry in told.roster]
    assert go_on_or_leave(restarted(room), roster, "free-play", None) == [GOING_ON]


def test_a_command_that_never_starts_its_game_costs_nothing(table):
    mistaken = restarted(table.room)
    go_on_or_leave(mistaken, None, "skirmish", None)
    assert go_on_or_leave(restarted(mistaken), None, "brick-war", None) == [GOING_ON]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE lines SET line = substr(line, 1, 50)",
        "UPDATE lines SET line = replace(line, 'turn', 'tern')",
        "UPDATE games SET memory = '[]'",
        "UPDATE games SET opening = replace(opening, 'brick-war', 'chess')",
    ],
)
def test_a_damaged_game_is_left_untouched_and_blocks_nothing_else(table, damage):
    table.act(RED, "end-turn")
    again = restarted(table.room, damage)
    before = again.store.path.read_bytes()
    (line,) = go_on_or_leave(again, None, None, None)
    assert ("damaged" in line, again.match, again.store.path.read_bytes()) == (True, None, before)
    assert refusal_of(again.resume, table.room.match.number) == "damaged-game"
    again.start("brick-war", scenario())
    assert again.view.game.version == 0


def test_a_game_with_a_deeply_nested_command_in_it_opens(table):
    table.act(RED, "end-turn")
    deep = '"values":' + json.dumps({"x": nested(200)})
    again = restarted(table.room, "UPDATE lines SET line = replace(line, '\"values\":{}', ?)", deep)
    again.resume_last()
    assert again.view.game.state.turn.team == "blue"


@pytest.mark.parametrize(
    "values",
    [
        json.dumps(nested(200)),
        "[" * 5000 + "]" * 5000,
        r'"\ud800"',
        r'{"\udc00": 1}',
        "9" * 5000,
        "NaN",
        "1e999",
    ],
    ids=["deep", "very deep", "half a character", "in a key", "long number", "NaN", "infinity"],
)
def test_what_could_not_be_read_back_is_refused(served, values):
    body = '{"id": "a", "version": 0, "command": {"action": "end-turn", "values": {"x": ' + values + "}}}"
    host = served.client(host=True)
    answer = host.post("/api/act", content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, host.game()["version"]) == (422, 0)


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("seat", {"name": "", "teams": []}, "The name can't be empty."),
        ("seat", {"name": "A"}, "The teams must be given."),
        ("measure", {"start_mm": [0, 30000], "end_mm": [0, 0]}, "The start must be at most 20,000 mm."),
        ("undo", {"id": "a", "version": "soon"}, "The version must be a whole number."),
    ],
)
def test_a_bad_request_is_explained_in_plain_words(served, route, body, words):
    assert served.client().post(f"/api/{route}", json=body).json()["words"] == words


def test_a_fault_in_our_geometry_is_not_blamed_on_the_player(served, monkeypatch):
    def give_up(*_):
        raise GEOSException("Unable to determine overlay result geometry dimension")

    monkeypatch.setattr(served.room.match.rule_set, "overlay", give_up)
    answer = served.client(host=True).post("/api/look", json={"action": "", "unit": "Ember"})
    assert (answer.status_code, answer.json()["name"]) == (500, "our-fault")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data")) as served:
        served.room.start("brick-war", scenario(ARMIES))
        yield served


def test_half_a_character_is_not_stored_and_one_that_was_is_mended(room):
    assert refusal_of(room.store.put, "table", "Fort", {"id": "a\ud800"}) == "not-storable"
    again = restarted(room, "INSERT INTO things VALUES ('table', 'Fort', ?)", json.dumps(["a\ud800", "🏰"]))
    assert again.store.get("table", "Fort") == ["a?", "🏰"]


def test_a_resume_that_the_disk_refuses_changes_nothing(table):
    room, number = table.room, table.room.match.number
    room.leave()
    room.store._db.execute("PRAGMA query_only = ON")
    with pytest.raises(StoreError):
        room.resume(number)
    assert (room.match, room.view.game) == (None, None)
    room.store._db.execute("PRAGMA query_only = OFF")
    room.resume(number)
    table.act(HOST, "end-turn")


def test_an_older_file_takes_the_new_formats_number_when_it_is_written(room):
    again = restarted(room, "PRAGMA user_version = 1")
    assert again.store._value("PRAGMA user_version") == 1
    again.start("brick-war", scenario())
    assert again.store._value("PRAGMA user_version") == FORMAT


def test_a_roll_that_format_1_kept_for_a_moved_piece_is_still_its_own(room):
    room.start("brick-war", scenario(), real_dice=True)
    memory = {
        "held": [{"team": "red", "sides": 6, "face": 1, "why": "for Blaze's move"}],
        "promised": {"Blaze": "for Blaze's move"},
        "dragged": {"Blaze": {"x_mm": 270, "y_mm": 230}},
        "provisional": {},
        "excused": {},
        "suspect": {},
        "let_be": [],
        "requests": [],
        "waiting": {
            "order": {"command": {"action": "roll", "unit": "Ember"}, "team": "red", "by": "Sam"},
            "team": "red",
            "sides": 6,
            "why": "for Ember's move",
        },
    }
    again = restarted(room, "UPDATE games SET memory = ?", json.dumps(memory))
    again.resume_last()
    table = Players(again)
    table.answer(RED, "5")
    assert [event.calls[0].words for event in table.view.events[-2:]] == ["Ember rolls 5.", "Blaze rolls 1."]


def test_an_archived_game_plays_on_elsewhere(table, tmp_path):
    table.act(RED, "attack", unit="Ember", target="Frost")
    with closing(Store(tmp_path / "elsewhere")) as store:
        room = Room(store)
        room.start_from_archive(table.room.game_archive())
        assert room.view.game == table.view
