"""Forts, trees and a can, from the webcam and from a walk round, against lines that real rays followed."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely

from tests.vision.playroom import HOMEMADE, PIECES, placed, truly
from vision.scan import survey
from vision.scenery import Company, find_scenery, top_view
from vision.walls import footprint

WEBCAM = ("photo.jpg",)
WALK_ROUND = (*WEBCAM, *(f"phone-{number}.jpg" for number in range(1, 9)))
TWO_MORE = (*WEBCAM, "phone-2.jpg", "phone-6.jpg")
DICE = [(die["x_mm"], die["y_mm"]) for die in HOMEMADE.truth["dice"]]
CAN, TREE, ROCK, GATE = (75, 173), (639, 286), (260, 264), (548, 296)
EYE_MM = 34


@cache
def scenery(photos):
    return find_scenery([placed(name) for name in photos], Company(PIECES, list(truly().values()), DICE))


def solid_at(walls, z_mm):
    return shapely.union_all([footprint(wall) for wall in walls if wall.bottom_mm <= z_mm < wall.height_mm])


def top_mm(walls, spot, within_mm=3):
    return max(
        (w.height_mm for w in walls if footprint(w).distance(shapely.Point(spot)) < within_mm), default=0
    )


@pytest.mark.parametrize(
    ("photos", "blocked", "clear"), [(WEBCAM, 0.88, 0.9), (TWO_MORE, 0.95, 0.95), (WALK_ROUND, 0.98, 0.98)]
)
def test_sight_lines_are_called_as_the_scenery_stands(photos, blocked, clear):
    solid, lines = solid_at(scenery(photos).walls, EYE_MM), HOMEMADE.truth["sight"]
    assert shapely.intersects(solid, shapely.linestrings(lines["blocked"])).mean() >= blocked
    assert 1 - shapely.intersects(solid, shapely.linestrings(lines["clear"])).mean() >= clear


@pytest.mark.parametrize("spot", [CAN, TREE, ROCK], ids=["a can", "a green tree on green", "a rock"])
def test_one_picture_reports_what_has_no_studs_and_calls_its_height_a_guess(spot):
    there = [wall for wall in scenery(WEBCAM).walls if footprint(wall).distance(shapely.Point(spot)) < 8]
    assert there
    assert all(wall.guessed for wall in there)


def test_a_walk_round_measures_heights():
    walls = scenery(WALK_ROUND).walls
    assert not any(wall.guessed for wall in walls)
    assert top_mm(walls, (75, 195)) == pytest.approx(117.6, abs=5)
    assert top_mm(walls, (364, 200)) == pytest.approx(38.4, abs=5)


@pytest.mark.parametrize("photos", [WEBCAM, WALK_ROUND])
def test_an_arch_is_open_below_and_solid_above(photos):
    walls, across = (
        scenery(photos).walls,
        shapely.LineString([(GATE[0] - 30, GATE[1]), (GATE[0] + 30, GATE[1])]),
    )
    assert not any(solid_at(walls, z_mm).intersects(across.buffer(6)) for z_mm in (14, 24, 34))
    assert solid_at(walls, 55).intersects(across)


def test_an_arch_seen_from_above_is_asked_about():
    assert any(shapely.Polygon(d.outline_mm).contains(shapely.Point(GATE)) for d in scenery(WEBCAM).doubts)
    assert scenery(WALK_ROUND).doubts == ()


@pytest.mark.parametrize("photos", [WEBCAM, WALK_ROUND])
def test_figures_and_dice_are_not_scenery_and_raised_figures_have_footing(photos):
    walls = scenery(photos).walls
    assert [top_mm(walls, spot) for spot in DICE] == [0, 0, 0]
    for unit in truly().values():
        assert top_mm(walls, (unit.x_mm, unit.y_mm), 1) == pytest.approx(unit.z_mm, abs=4), unit.name


def test_figures_that_are_in_no_roster_yet_are_not_scenery_even_on_a_can():
    first, *views = map(placed, TWO_MORE)
    walls = survey(first.image, first.calibration, (), views=views).walls
    assert top_mm(walls, CAN, within_mm=40) == pytest.approx(117.6, abs=12)
    assert not any(top_mm(walls, (u.x_mm, u.y_mm), 1) for u in truly().values() if not u.z_mm)


def test_a_tree_is_one_thing_and_the_next_wall_another():
    walls = scenery(WALK_ROUND).walls
    tree, fort = (
        {w.thing for w in walls if footprint(w).distance(shapely.Point(at)) < 20} for at in (TREE, GATE)
    )
    assert len(tree) == len(fort) == 1
    assert tree != fort


def test_glare_is_no_thing():
    photo = placed("photo.jpg")
    x, y = photo.calibration.camera.pixel_from_table((170, 380, 0))
    rows, columns = np.indices(photo.image.shape[:2])
    glare = 330 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 90**2)
    image = np.clip(photo.image + glare[..., None], 0, 255).astype(np.uint8)
    assert find_scenery([replace(photo, image=image)], Company(), region_mm=(120, 330, 220, 420)).walls == ()


def test_the_view_from_above_has_each_top_over_its_foot_and_no_figures():
    units = list(truly().values())
    view = top_view([placed("photo.jpg")], scenery(WALK_ROUND).walls, 1.0, PIECES, units)[::-1]

    def is_green(x, y):
        blue, green, red = np.median(view[round(y) - 2 : round(y) + 3, round(x) - 2 : round(x) + 3], (0, 1))
        return green > 1.15 * max(blue, red)

    assert view.shape == (512, 768, 3)
    assert not is_green(52, 400)  # a wall near the edge, which leans 20 mm in the picture
    assert is_green(34, 400)
    assert all(is_green(unit.x_mm, unit.y_mm) for unit in units if not unit.z_mm)
