"""The accuracy benchmark must notice wrong answers."""

from benchmarks import scoring
from benchmarks.scoring import Alignment, Scores


def unit(name, x_mm, y_mm, heading_deg=0):
    place = {"x_mm": x_mm, "y_mm": y_mm, "z_mm": 0, "heading_deg": heading_deg}
    return {"name": name, **place, "seen": True, "readable": True}


TRUE = [unit("a", 0, 0), unit("b", 100, 0), unit("c", 0, 200), unit("d", 50, 50), unit("e", 9, 90)]


def test_units_are_scored_in_any_frame_and_a_wrong_one_spoils_no_other():
    turned = [unit(each["name"], 500 - each["y_mm"], each["x_mm"], 90) for each in TRUE[:3]]
    reported, scores = [*turned, unit("d", 0, 0, 90)], Scores()
    scoring.score_units(reported, TRUE, Alignment.of(reported, TRUE), scores)
    figures = scores.figures()
    assert (figures["units found %"], figures["wrong units"], round(figures["feet p95 mm"], 6)) == (60, 1, 0)


def test_an_arch_stops_only_the_lines_that_meet_it():
    arch = {"footprint_mm": [[40, -9], [60, -9], [60, 9], [40, 9]], "bottom_mm": 48, "height_mm": 60}
    truth = {
        "sight": {"blocked": [[[0, 0], [100, 0]]]},
        "high": {"blocked": [[[0, 0, 80], [100, 0, 30]]], "clear": [[[0, 0, 120], [100, 0, 34]]]},
    }
    scores = Scores()
    scoring.score_scenery([arch], truth, Alignment(), scores)
    assert list(scores.figures().values()) == [0, 100, 100]


def test_a_missed_move_and_an_invented_one():
    scores = Scores()
    scoring.score_moves([TRUE, [*TRUE[:4], unit("e", 9, 120)]], [TRUE, [unit("a", 30, 0), *TRUE[1:]]], scores)
    assert scores.figures() == {"moves seen %": 0, "moves invented": 1}
