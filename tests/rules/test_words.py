from rules.words import listed, turn_of


def test_a_teams_turn():
    assert (turn_of("red"), turn_of("Ninjas")) == ("red's turn", "Ninjas' turn")


def test_lists():
    assert [listed("abc"[:count]) for count in range(4)] == ["", "a", "a and b", "a, b and c"]
