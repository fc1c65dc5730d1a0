import pytest

from server.referee import dice
from server.room import Room
from server.store import Store
from tests.server.games import watched


@pytest.fixture
def room(tmp_path):
    store = Store(tmp_path)
    yield Room(store)
    store.close()


@pytest.fixture
def faces(monkeypatch):
    """The faces that the phone's die will show. A roll too many is an error."""
    coming = []
    monkeypatch.setattr(dice, "throw", lambda sides: coming.pop(0))
    return coming


@pytest.fixture
def table(room, faces):
    """A game that the camera is watching. Red is to move, with 7 points."""
    return watched(room)
