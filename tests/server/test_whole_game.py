"""Three players, three phones, the real server."""

import json
from concurrent.futures import ThreadPoolExecutor

from websockets.sync.client import connect

from tests.server.games import scenario
from tests.serving import Served

ARMIES = {
    "Ember": ("red", (100, 100), {"weapon": "sniper"}),
    "Frost": ("blue", (480, 100), {"weapon": "melee"}),
    "Moss": ("green", (500, 200), {"weapon": "medium", "helmet": True}),
}


def test_a_three_player_game_to_its_end(tmp_path, faces):
    with Served(tmp_path) as served:
        served.room.start("brick-war", scenario(ARMIES))
        red, blue, green = (served.client(seat=team) for team in ("red", "blue", "green"))

        def health():
            return [unit["health"] for unit in green.game()["state"]["units"].values()]

        def ok(response):
            assert response.status_code == 200, response.text

        assert "range" in red.act("attack", unit="Ember", target="Frost").json()["words"]
        faces += [4, 3, 6]
        ok(red.act("walk", unit="Ember", to={"x_mm": 220, "y_mm": 100}))
        ok(red.act("attack", unit="Ember", target="Frost"))
        assert health() == [5, 2, 7]

        assert green.act("attack", unit="Moss", target="Frost").json()["name"] == "out-of-turn"
        ok(blue.act("roll", unit="Frost"))
        ok(blue.submit("drag", unit="Frost", to={"x_mm": 495, "y_mm": 175}))
        ok(blue.act("attack", unit="Frost", target="Moss"))
        assert health() == [5, 2, 1]

        ok(green.act("attack", unit="Moss", target="Frost"))
        assert health() == [5, 0, 1]
        assert [item["kind"] for item in red.game()["state"]["table"]["items"]] == ["melee"]

        ok(red.act("end-turn"))
        assert green.game()["state"]["turn"]["team"] == "green"
        ok(green.act("walk", unit="Moss", to={"x_mm": 340, "y_mm": 140}))
        ok(green.act("attack", unit="Moss", target="Ember"))
        ok(red.act("attack", unit="Ember", target="Moss"))
        assert (health(), blue.game()["state"]["winners"]) == ([2, 0, 0], ["red"])
        assert red.act("end-turn").json()["name"] == "game-over"
        assert blue.get("/api/replay").json()["steps"][-1]["state"] == blue.game()["state"]


def test_two_phones_acting_at_once_apply_once_and_every_socket_sees_it(tmp_path):
    with Served(tmp_path) as served:
        served.room.start("brick-war", scenario())
        phones = [served.client(seat="red") for _ in range(4)]
        url = f"ws://127.0.0.1:{served.port}/api/live?key={served.room.player_key}"
        attack = {"version": 0, "command": {"action": "attack", "unit": "Ember", "target": "Frost"}}
        with connect(url, proxy=None, open_timeout=60) as socket, ThreadPoolExecutor(4) as pool:
            answers = pool.map(
                lambda n: phones[n].post("/api/act", json={"id": f"tap {n}", **attack}), range(4)
            )
            assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
            views = (json.loads(socket.recv(timeout=60))["game"] for _ in range(20))
            assert next(game for game in views if game["version"])["state"]["units"]["Frost"]["health"] == 2
