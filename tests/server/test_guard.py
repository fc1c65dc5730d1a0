"""Nobody uninvited: the secret, Host and Origin, the limits, and whose team is whose."""

import json
import re

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from server import guard, live
from tests.server.games import scenario
from tests.serving import Served


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("data")) as served:
        served.room.start("brick-war", scenario())
        yield served


@pytest.fixture
def stranger(served):
    with httpx.Client(base_url=f"http://127.0.0.1:{served.port}", trust_env=False, timeout=60) as client:
        yield client


def socket_to(served, key=None, **options):
    key = served.room.player_key if key is None else key
    return connect(f"ws://127.0.0.1:{served.port}/api/live?key={key}", proxy=None, open_timeout=60, **options)


def test_every_route_and_file_needs_the_secret(served, stranger):
    paths = served.client().get("/api/openapi.json").json()["paths"]
    routes = [(method, re.sub(r"{.*?}", "1", path)) for path, methods in paths.items() for method in methods]
    routes += [("get", path) for path in ("/", "/web/index.html", "/api/docs", "/api/openapi.json")]
    assert len(routes) > 20
    for method, path in routes:
        assert stranger.request(method, path).status_code == 401, path
        assert stranger.request(method, path, params={"key": "wröng"}).status_code == 401, path


def test_the_qr_code_lets_a_phone_in_but_does_not_make_it_host(served, stranger):
    assert stranger.get(served.player_url).status_code == 200
    assert stranger.get("/api/me").json()["host"] is False
    assert stranger.post("/api/leave").status_code == 403
    assert served.room.host_key not in stranger.get("/api/invitation").text


def test_the_hosts_secret_leaves_the_address_bar(served, stranger):
    assert stranger.get(served.host_url).headers["location"] == "/"
    assert stranger.get("/api/me").json()["host"] is True


def test_another_name_or_origin_is_refused(served):
    phone = served.client()
    assert phone.get("/api/view", headers={"Host": "other.test"}).json()["name"] == "wrong-host"
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{served.port + 1}"):
        assert phone.get("/api/view", headers={"Origin": origin}).json()["name"] == "wrong-origin"
    assert phone.get("/api/view", headers={"Origin": f"http://127.0.0.1:{served.port}"}).status_code == 200


def test_the_socket_has_the_same_door(served):
    with socket_to(served) as socket:
        assert json.loads(socket.recv())["game"]["state"]["teams"] == ["red", "blue"]
    for options in ({"key": "wrong"}, {"origin": "http://other.test"}):
        with pytest.raises(InvalidStatus), socket_to(served, **options):
            pass


def test_the_socket_answers_a_heartbeat_and_shows_a_phone_has_got_through(served):
    with socket_to(served) as socket:
        assert json.loads(socket.recv())["phones"] >= 1
        socket.send("ping")
        assert "pong" in iter(socket.recv, None)


@pytest.mark.parametrize(
    "messages", [["x" * (live.MAX_SOCKET_MESSAGE_BYTES + 1)], ["ping"] * 10 * live.MAX_PINGS_A_SECOND]
)
def test_a_socket_past_its_limits_is_closed(served, messages):
    with socket_to(served, max_queue=None) as socket, pytest.raises(ConnectionClosed):
        for message in messages:
            socket.send(message)
        while True:
            socket.recv(timeout=60)


def test_a_body_past_the_limit_is_refused(served, monkeypatch):
    monkeypatch.setattr(guard, "MAX_BODY_BYTES", 1000)
    assert served.client().post("/api/seat", content=b" " * 1001).status_code == 413
    assert served.client().post("/api/seat", content=iter([b" " * 600] * 2)).status_code == 413


def test_a_flood_is_refused_and_other_seats_play_on(served, monkeypatch):
    flooder, other = served.client(seat="red"), served.client(seat="blue")
    monkeypatch.setattr(guard, "REQUEST_BURST", 3)
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 0)
    assert [flooder.get("/api/me").status_code for _ in range(5)] == [200, 200, 200, 429, 429]
    assert other.get("/api/me").status_code == 200


def test_a_player_commands_only_their_own_team(served):
    blue, watcher = served.client(seat="blue"), served.client()
    for phone in (blue, watcher):
        assert phone.act("attack", unit="Ember", target="Frost").status_code == 403
        assert phone.submit("drag", unit="Ember", to={"x_mm": 1, "y_mm": 1}).status_code == 403
        assert phone.submit("act", command={"action": "end-turn"}, team="red").status_code == 403
        assert phone.act("rebuild", values={"table": {"size_mm": [9, 9]}}).status_code == 403
    assert blue.submit(
        "act", command={"action": "attack", "unit": "Ember", "target": "Frost"}, team="blue"
    ).is_error
    assert watcher.act("correct", unit="Ember", values={"health": 1}).status_code == 403
    assert blue.game()["version"] == 0


def test_a_bad_request_is_explained(served):
    phone = served.client(seat="red")
    assert "name" in phone.post("/api/seat", json={"name": "x" * 61, "teams": []}).json()["words"]
    assert phone.post("/api/seat", json={"name": "x", "teams": ["pink"]}).json()["name"] == "no-such-team"
    assert phone.post("/api/look", json={"action": "", "unit": "Embr"}).json()["name"] == "no-such-unit"
    assert (
        phone.post("/api/act", content=b"{", headers={"Content-Type": "application/json"}).status_code == 422
    )


def test_scripts_have_their_type_and_the_reference_needs_no_cdn(served):
    phone = served.client()
    assert phone.get("/web/shared/dom.js").headers["content-type"].startswith("text/javascript")
    reference = phone.get("/api/docs").text
    assert "POST /api/act" in reference
    assert not re.search(r"<script|https?://", reference)
