"""The example in the manual, played through the referee."""

import re
from pathlib import Path

from rules.games import GAMES
from tests.server.games import BLUE, RED, Players, scenario

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-game.md"


def test_the_manuals_example_is_a_playable_game(room, faces, monkeypatch):
    example = {}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1], example)
    race = example["Race"]()
    monkeypatch.setitem(GAMES, "race", race)
    room.start("race", scenario({"Hare": ("red", (800, 50), {}), "Tortoise": ("blue", (910, 90), {})}))
    table = Players(room)
    table.look()
    (run,) = race.offers(table.view.state, "red", table.unit("Hare"))
    assert race.overlay(table.view.state, run.command).shapes[0].style == "reach"

    table.put("Hare", 1000, 50)
    assert "too far" in table.question.words
    faces += [1, 2]
    table.put("Hare", 890, 50)
    table.answer(RED, "roll")
    assert table.ghosts["Hare"].belongs.spot == (800, 50)
    table.put("Tortoise", 1000, 90)
    table.answer(BLUE, "roll")
    assert table.view.state.winners == ["blue"]
