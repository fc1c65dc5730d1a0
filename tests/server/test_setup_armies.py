"""Armies, teams and house rules through the API, on a table with no camera."""

import tomllib
from collections import Counter

import pytest

from rules.forms import Ask
from rules.games import GAMES
from rules.ruleset import RuleSet
from rules.state import Unit
from tests.serving import Served
from vision import codes

ENDLESS = '{"format": 1, "table": ' + "9" * 5000 + "}"
TANK = {
    "hull_studs": [14, 8],
    "badge_height_mm": 35.2,
    "turret_badge": "KWGR",
    "turret_badge_height_mm": 44.8,
}


class Laptop:
    def __init__(self, served):
        self.served, self.host = served, served.client(host=True)

    @property
    def draft(self):
        return self.host.get("/api/setup/draft").raise_for_status().json()

    def entries(self):
        return {unit["entry"]["name"]: unit["entry"] for unit in self.draft["units"]}

    def send(self, method, path, **body):
        return self.host.request(method, f"/api/setup/{path}", json=body).raise_for_status()

    def ready(self):
        self.send("PUT", "table/plain", size_mm=[768, 512])
        self.send("POST", "units", team="red", badges=["RYBW"], traits={"helmet": True})
        self.send("POST", "units", team="blue", badges=[None])
        return self


@pytest.fixture
def laptop(tmp_path):
    with Served(tmp_path) as served:
        yield Laptop(served).ready()


@pytest.fixture(scope="module")
def unchanged(tmp_path_factory):
    """Shared by the tests in which everything is refused."""
    with Served(tmp_path_factory.mktemp("data")) as served:
        yield Laptop(served).ready()


class Tally(RuleSet):
    """A game with none of Brick War's traits, a grid, and a number that its author left out."""

    about = GAMES["brick-war"].about.model_copy(
        update={
            "id": "tally",
            "traits": (),
            "recruits": (),
            "hull_if": {},
            "marks": (),
            "grid_squares": (12, 12),
            "settings": (Ask(key="price", label="Price", type="whole", default=0, missing_from_source=True),),
        }
    )

    def muster(self, entry):
        return Unit(name=entry.name, team=entry.team)

    def act(self, play, command):
        play.state.settings["price"] = command.values["price"]

    def offers(self, state, team, unit):
        return []

    overlay = read = None


def test_a_player_may_call_only_the_routes_for_their_own_army(laptop):
    theirs = {"GET /draft", "GET /saved", "GET /badges.pdf", "GET /army/file", "GET /portraits"}
    with_a_team = {
        "POST /units",
        "DELETE /units",
        "PUT /unit",
        "DELETE /unit",
        "PUT /unit/pose",
        "PUT /suggestions",
    }
    with_a_team |= {"PUT /tiles", "POST /army/save", "POST /army/load", "PUT /army/file"}
    with_a_team |= {"PUT /unit/portrait", "DELETE /unit/portrait", "GET /portraits/{name}.jpg"}
    with_a_team |= {"GET /handheld/picture.jpg", "POST /handheld/snap", "POST /handheld/feet"}
    with_a_team |= {"POST /handheld/figure", "GET /handheld/straightened.jpg"}
    theirs |= {"GET /handheld"}
    with_a_team |= {f"POST /handheld/{route}" for route in ("snap", "feet", "figure")}
    with_a_team |= {"GET /handheld", "GET /handheld/picture.jpg", "GET /unit/outline"}
    red, paths = laptop.served.client(seat="red"), laptop.host.get("/api/openapi.json").json()["paths"]
    routes = [
        (method.upper(), path) for path in paths if path.startswith("/api/setup") for method in paths[path]
    ]
    assert len(routes) > 30
    for method, path in routes:
        status = red.request(method, path.replace("{kind}", "army"), json={}).status_code
        name = f"{method} {path.removeprefix('/api/setup')}"
        if name not in with_a_team:
            assert status == (200 if name in theirs else 403), name


def test_a_player_cannot_touch_another_teams_army(laptop):
    before, blue = laptop.draft, laptop.served.client(seat="blue")
    ace, blaze = laptop.entries()["Ace"], laptop.entries()["Blaze"]
    laptop.send("POST", "army/save", name="Reds", team="red")
    for method, path, body in [
        ("POST", "units", {"team": "red", "badges": [None]}),
        ("DELETE", "units?team=red", None),
        ("DELETE", "unit?name=Ace", None),
        ("PUT", "unit", {"name": "Ace", "entry": ace | {"team": "blue"}}),
        ("PUT", "unit", {"name": "Blaze", "entry": blaze | {"team": "red"}}),
        ("PUT", "unit/pose", {"name": "Ace", "pose": {"x_mm": 1, "y_mm": 1}}),
        ("PUT", "unit/portrait?name=Ace", None),
        ("DELETE", "unit/portrait?name=Ace", None),
        ("PUT", "suggestions", {"team": "red", "count": 0}),
        ("POST", "army/save", {"name": "All"}),
        ("POST", "army/load", {"name": "Reds", "team": "red"}),
        ("POST", "army/load", {"name": "Reds"}),
        ("PUT", "army/file?team=red", None),
        ("PUT", "army/file", None),
    ]:
        assert blue.request(method, f"/api/setup/{path}", json=body).status_code == 403, path
    assert laptop.served.client().put("/api/setup/tiles", json={"tiles": {}}).status_code == 403
    assert (
        blue.post("/api/setup/army/save", json={"name": "Reds", "team": "blue"}).json()["name"]
        == "name-taken"
    )
    assert laptop.draft == before
    blue.put(
        "/api/setup/unit", json={"name": "Blaze", "entry": blaze | {"name": " Zoë  🐉"}}
    ).raise_for_status()
    assert list(laptop.entries()) == ["Ace", "Zoë 🐉"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"name": "ace"}, "two units are called"),
        ({"name": " "}, "needs a name"),
        ({"badge": "YBWR"}, "turned round"),
        ({"badge": "RRBW"}, "share an edge"),
        ({"badge": "RYB"}, "four tiles"),
        ({"traits": {"wepon": "light"}}, 'Did you mean "weapon"'),
        ({"traits": {"spare_weapon": "light"}}, "weapon holder"),
        ({"team": "mauve"}, "no team"),
        (TANK | {"traits": {"kind": "turret"}, "badge": "GBYK", "turret_offset_studs": [9, 0]}, "outside"),
    ],
)
def test_a_bad_edit_is_explained_and_changes_nothing(unchanged, change, words):
    laptop, before = unchanged, unchanged.draft
    refused = laptop.host.put(
        "/api/setup/unit", json={"name": "Blaze", "entry": laptop.entries()["Blaze"] | change}
    )
    assert words in refused.json()["words"]
    assert laptop.draft == before


def test_a_mount_sets_the_badges_height_and_offset(laptop):
    laptop.send("POST", "units", team="red", badges=["KWGR"], mount="banner")
    laptop.send("POST", "units", team="red", badges=["GBYK"], mount="base")
    worn = [(entry.badge_top_mm, entry.badge_offset_studs) for entry in laptop.served.lobby.draft.roster[:3]]
    assert worn == [(48.8, (0, 0)), (57.6, (-2.5, 0)), (6.4, (-2.5, 0))]


def test_every_team_is_dealt_the_same_gear_whichever_game_it_enrolled_for(laptop):
    def weapons(team):
        return [entry["traits"].get("weapon") for entry in laptop.entries().values() if entry["team"] == team]

    laptop.send("POST", "units", team="blue", badges=[None, None])
    assert weapons("blue") == ["medium", "heavy", "sniper"]
    laptop.send("PUT", "game", game="skirmish")
    laptop.send("PUT", "unit", name="Blaze", entry=laptop.entries()["Blaze"] | {"name": "Boss"})
    laptop.send("DELETE", "units?team=red")
    laptop.send("POST", "units", team="red", badges=[None] * 3)
    laptop.send("PUT", "game", game="brick-war")
    assert weapons("red") == weapons("blue") == ["medium", "heavy", "sniper"]


def test_a_tank_from_any_game_can_start_in_every_other(laptop):
    laptop.send("POST", "units", team="red", badges=[None])  # somebody to drive it
    for game in (game for game in GAMES if GAMES[game].about.hull_if):
        laptop.send("PUT", "game", game=game)
        kind = {key: values[-1] for key, values in GAMES[game].about.hull_if.items()}
        laptop.send("PUT", "unit", name="Ace", entry=laptop.entries()["Ace"] | TANK | {"traits": kind})
        for other in GAMES:
            laptop.send("PUT", "game", game=other)
            laptop.send("POST", "start")
            assert "Ace" in laptop.served.room.match.state.units
            laptop.host.post("/api/leave")


def test_suggestions_fit_the_tiles_and_stay_put_while_others_enrol(laptop):
    tiles = {"R": 6, "Y": 6, "B": 6, "W": 6, "K": 6}
    laptop.send("PUT", "tiles", tiles=tiles)
    wanted = laptop.draft["to_build"]
    every = [*wanted["red"], *wanted["blue"], "RYBW"]
    assert (len(wanted["red"]), len(wanted["blue"])) == (3, 3)
    assert Counter("".join(every)) <= Counter(tiles)
    assert not codes.warnings(every)
    laptop.send("POST", "units", team="red", badges=wanted["red"][:2])
    laptop.send("PUT", "suggestions", team="blue", count=9)  # the tiles have run out
    assert laptop.draft["to_build"] == {"red": wanted["red"][2:], "blue": wanted["blue"]}


def test_teams_are_renamed_reordered_and_added_with_their_handicaps(laptop):
    laptop.send("PATCH", "rules", settings={"extra_points": {"red": 2}}, real_dice=True)
    phones = [laptop.served.client(seat=seat) for seat in ("red", "blue", ["red", "blue"])]
    laptop.send(
        "PUT",
        "teams",
        teams=[{"name": "blue", "was": "blue"}, {"name": "Ninjas", "was": "red"}, {"name": "green"}],
    )
    seated = [phone.get("/api/me").json()["teams"] for phone in phones]
    assert seated == [["Ninjas"], ["blue"], ["Ninjas", "blue"]]
    assert "green team has no units" in laptop.host.post("/api/setup/start").json()["words"]
    laptop.send("POST", "units", team="green", badges=[None])
    laptop.send("POST", "start")
    state = laptop.host.game()["state"]
    assert state["teams"] == ["blue", "Ninjas", "green"]
    assert state["settings"]["extra_points"] == {"Ninjas": 2}
    assert len({(unit["pose"]["x_mm"], unit["pose"]["y_mm"]) for unit in state["units"].values()}) == 3
    assert laptop.host.delete("/api/setup/units?team=green").json()["name"] == "playing"


def test_an_army_is_saved_exported_and_imported(laptop):
    before = laptop.entries()
    file = laptop.host.get("/api/setup/army/file").content
    assert tomllib.loads(file.decode())["unit"][0] == {
        "name": "Ace",
        "team": "red",
        "badge": "RYBW",
        "helmet": True,
    }
    laptop.send("POST", "army/save", name="Scouts", team="blue")
    laptop.send("POST", "army/load", name="Scouts", team="red")
    assert {name: entry["team"] for name, entry in laptop.entries().items()} == {
        "Blaze 2": "red",
        "Blaze": "blue",
    }
    assert laptop.host.put("/api/setup/army/file", content=b"\x89PNG\x00\x01").status_code == 422
    no_kind = b'[[unit]]\nname = "Tank"\nteam = "red"\nhull_studs = [8, 6]'
    assert "kind" in laptop.host.put("/api/setup/army/file", content=no_kind).json()["words"]
    laptop.host.put("/api/setup/army/file", content=file).raise_for_status()
    assert laptop.entries() == before


def test_a_restart_loses_nothing(tmp_path):
    with Served(tmp_path) as served:
        laptop = Laptop(served).ready()
        laptop.send("PUT", "unit/pose", name="Blaze", pose={"x_mm": 300, "y_mm": 200})
        before = laptop.draft
    with Served(tmp_path) as served:
        assert Laptop(served).draft == before


def test_a_game_with_no_camera_resumes_whatever_source_is_named(tmp_path):
    with Served(tmp_path) as served:
        Laptop(served).ready().send("POST", "start")
    with Served(tmp_path, source=tmp_path / "missing.jpg") as served:
        assert list(served.client().game()["state"]["units"]) == ["Ace", "Blaze"]


def test_a_full_disk_refuses_the_change(laptop):
    before = laptop.draft
    laptop.served.room.store._db.execute("PRAGMA max_page_count = 1")
    refused = laptop.host.post("/api/setup/units", json={"team": "red", "badges": [None] * 300})
    assert "disk is full" in refused.json()["words"]
    assert laptop.draft == before


def test_another_game_takes_what_it_can_use_and_remembers_what_was_filled_in(laptop, monkeypatch):
    monkeypatch.setitem(GAMES, "tally", Tally())
    laptop.send("PUT", "game", game="tally")
    assert (laptop.entries()["Ace"]["traits"], laptop.entries()["Ace"]["badge_height_mm"]) == ({}, 48.8)
    laptop.send("POST", "start")
    state = laptop.host.game()["state"]
    assert (state["table"]["grid"]["square_mm"], state["table"]["grid"]["origin_mm"]) == (40, [144, 16])
    assert [unit["pose"]["x_mm"] for unit in state["units"].values()] == [164, 604]
    laptop.host.act("fill", values={"price": 4}).raise_for_status()
    laptop.host.post("/api/leave")
    assert laptop.draft["settings"] == {"price": 4}
    laptop.send("PUT", "game", game="brick-war")
    assert (laptop.entries()["Ace"]["traits"], laptop.draft["settings"]) == ({"helmet": True}, {})


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (b'{"format": 2, "table": {"new": 1}}', "newer Studsight"),
        (b'{"format": 1, "table": {"size_mm": [0, 5]}}', "damaged"),
        (
            b'{"format": 1, "table": {"size_mm": [5, 5]}, '
            b'"likeness": {"calibration": {}, "still": "", "walls": []}}',
            "damaged",
        ),
        (b'{"format": 1, "tab', "cut short"),
        pytest.param(ENDLESS.encode(), "too long", id="endless"),
        (b"[]", "no Studsight table"),
        (b"", "no Studsight table"),
    ],
)
def test_a_bad_table_file_is_explained_and_changes_nothing(unchanged, file, words):
    laptop, before = unchanged, unchanged.draft
    assert words in laptop.host.put("/api/setup/table/file", content=file).json()["words"]
    assert laptop.draft == before


def test_the_page_cannot_name_a_file_as_the_camera(laptop, monkeypatch, tmp_path):
    monkeypatch.setattr("server.setup.routes.camera.list_cameras", list)
    assert laptop.host.put("/api/setup/camera", json={"source": str(tmp_path / "a.jpg")}).status_code == 422
    file = {"format": 1, "table": {"size_mm": [500, 500]}, "rig": {"source": str(tmp_path / "a.jpg")}}
    laptop.host.put("/api/setup/table/file", json=file).raise_for_status()
    assert not laptop.draft["has_camera"]
