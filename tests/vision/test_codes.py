import itertools
from collections import Counter

import pytest

from vision.codes import distance, fault, mirror, suggest, turns, warnings


def is_safe(codes):
    legal = all(fault(code) is None for code in codes)
    return legal and all(distance(a, b) >= 2 for a, b in itertools.combinations(codes, 2))


def test_a_badge_has_four_readings_and_one_mirror_image():
    assert turns("RYBW") == ["RYBW", "YBWR", "BWRY", "WRYB"]
    assert mirror("RYBW") == "YRWB"


@pytest.mark.parametrize(
    ("first", "second", "apart"), [("RYBW", "BWRY", 0), ("RYBW", "YBKR", 1), ("RYBW", "RWBY", 2)]
)
def test_distance_ignores_turning(first, second, apart):
    assert distance(first, second) == distance(second, first) == apart


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("", "four tiles"),
        ("RYBWK", "four tiles"),
        ("RYBP", "'P' is no badge colour"),
        ("RRBW", "two red tiles"),
        ("KYBK", "two black tiles"),
        ("RYRY", "front and the back"),
    ],
)
def test_faults_are_named(code, words):
    assert words in fault(code)


def test_every_legal_badge_differs_from_its_own_turns_in_two_tiles():
    legal = [code for code in map("".join, itertools.product("RYGB", repeat=4)) if fault(code) is None]
    assert len(legal) == 72
    for code in legal:
        assert all(sum(map(str.__ne__, code, turned)) >= 2 for turned in turns(code)[1:])


@pytest.mark.parametrize(("colours", "least"), [("RYGB", 8), ("RYGBWK", 31), ("RYGBWKO", 52)])
def test_sets_are_as_large_as_promised(colours, least):
    codes = suggest(least, tiles=dict.fromkeys(colours, 99))
    assert len(codes) == least
    assert is_safe(codes)
    assert set("".join(codes)) <= set(colours)


def test_orange_comes_last():
    assert "O" not in "".join(suggest(31))
    assert "O" not in "".join(suggest(40)[:20])


def test_more_than_can_be_built_gives_fewer():
    assert 52 <= len(suggest(500)) < 64
    assert suggest(3, tiles={"R": 9, "Y": 9}) == []
    assert suggest(0) == []


def test_suggestions_fit_beside_what_is_built_and_within_the_tiles_owned():
    taken, tiles = ["RYBW", "RGRK"], {"R": 4, "Y": 3, "B": 5, "W": 4, "G": 4, "K": 4}
    codes = suggest(10, taken, tiles)
    assert len(codes) >= 3
    assert is_safe(taken + codes)
    assert Counter("".join(taken + codes)) <= Counter(tiles)


@pytest.mark.parametrize("count", [2, 8, 16, 24])
def test_a_family_sized_set_shows_a_mirror(count):
    assert warnings(suggest(count)) == []


def test_weak_sets_are_warned_of():
    assert "same badge" in warnings(["RYBW", "YBWR"])[0]
    assert "one tile" in warnings(["RYBW", "RYBK"])[0]
    assert "mirrored" in warnings(["RYBW", "YRWB"])[0]
    assert warnings(["RYBW", "no", "GKRW"]) == []
