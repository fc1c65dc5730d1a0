import numpy as np
import pytest
import shapely

from rules.play import Refusal
from rules.table import MAX_WALLS, Wall
from server.convert import vision_walls_of
from server.setup.scenery import check_doors, filled, footprint, opened, with_battlements, with_ids
from vision.aiming import glare_in


def box(left, near, right, far):
    return ((left, near), (right, near), (right, far), (left, far))


WALL = Wall(id="long", footprint_mm=box(0, 0, 128, 16), height_mm=57.6)
ACROSS = box(48, -20, 80, 40)


def solid_at(walls, x, y):
    """The bottom and top of each prism over a spot."""
    over = [wall for wall in walls if footprint(wall).contains(shapely.Point(x, y))]
    return sorted((round(wall.bottom_mm, 1), round(wall.height_mm, 1)) for wall in over)


@pytest.mark.parametrize(
    ("kind", "bottom_mm", "top_mm", "left"),
    [("arch", 0, 38.4, [(38.4, 57.6)]), ("window", 19.2, 38.4, [(0, 19.2), (38.4, 57.6)])],
)
def test_an_opening_is_cut_only_where_it_crosses_the_wall(kind, bottom_mm, top_mm, left):
    walls = opened([WALL], ACROSS, kind, bottom_mm, top_mm)
    assert solid_at(walls, 60, 8) == left
    assert solid_at(walls, 40, 8) == solid_at(walls, 90, 8) == [(0, 57.6)]
    assert solid_at(walls, 60, 30) == []
    assert len({wall.id for wall in walls}) == len(walls)


def test_a_door_is_cut_from_a_wall_or_fills_a_doorway():
    *sides, door = opened([WALL], ACROSS, "door", 0, 0)
    assert (footprint(door).bounds, door.height_mm, door.door) == ((48, 0, 80, 16), 57.6, "closed")
    assert sorted(footprint(side).bounds for side in sides) == [(0, 0, 48, 16), (80, 0, 128, 16)]
    low = [side.model_copy(update={"height_mm": 48.0}) for side in sides]
    *_, fitted = opened(low, box(48, 0, 80, 16), "door", 0, 0)
    assert (footprint(fitted).bounds, fitted.height_mm) == ((48, 0, 80, 16), 48.0)


@pytest.mark.parametrize(
    ("outline", "top_mm", "name"),
    [(box(200, 0, 220, 16), 38.4, "no-wall"), (ACROSS, 57.6, "too-high"), (ACROSS, 0, "no-opening")],
)
def test_an_arch_needs_a_wall_above_it(outline, top_mm, name):
    with pytest.raises(Refusal) as refusal:
        opened([WALL], outline, "arch", 0, top_mm)
    assert refusal.value.name == name


@pytest.mark.parametrize("turn_deg", [0, 30, 90])
def test_battlements_alternate_along_a_wall(turn_deg):
    turned = shapely.affinity.rotate(footprint(WALL), turn_deg)
    wall = WALL.model_copy(update={"footprint_mm": tuple(turned.exterior.coords[:-1])})
    _, *merlons = with_battlements([wall], "long", 19.2)
    assert [footprint(merlon).area for merlon in merlons] == pytest.approx([16 * 16] * 4, abs=1)
    assert {(merlon.bottom_mm, round(merlon.height_mm, 1)) for merlon in merlons} == {(57.6, 76.8)}


def test_battlements_leave_the_middle_of_a_platform_clear():
    walls = with_battlements([Wall(id="keep", footprint_mm=box(0, 0, 80, 80), height_mm=48)], "keep", 19.2)
    assert [len(solid_at(walls, x, 4)) for x in (8, 24, 40, 56, 72)] == [2, 1, 2, 1, 2]
    assert solid_at(walls, 40, 40) == [(0, 48)]


def refusal_of(call, *arguments):
    with pytest.raises(Refusal) as refusal:
        call(*arguments)
    return refusal.value.name


@pytest.mark.parametrize("kind", ["door", "arch"])
def test_a_drag_that_stops_inside_a_wall_goes_right_through_it(kind):
    walls = opened([WALL], box(48, -8, 80, 8), kind, 0, 38.4)
    assert not [wall for wall in walls if wall.bottom_mm == 0 and solid_at([wall], 60, 12) and not wall.door]
    assert solid_at(walls, 60, 12) == solid_at(walls, 60, 4) != []


def test_a_door_hangs_in_an_archway_and_leaves_a_roof_whole():
    *_, door = opened(opened([WALL], ACROSS, "arch", 0, 38.4), box(44, -20, 84, 8), "door", 0, 0)
    assert (footprint(door).bounds, door.bottom_mm, door.height_mm) == ((48, 0, 80, 16), 0, 38.4)
    low = WALL.model_copy(update={"height_mm": 48})
    roof = Wall(id="roof", footprint_mm=box(0, 0, 128, 96), bottom_mm=48, height_mm=51.2)
    assert roof in opened([low, roof], ACROSS, "door", 0, 0)


def test_a_door_cannot_be_buried():
    keep = Wall(id="keep", footprint_mm=box(0, 0, 200, 200), height_mm=48)
    assert refusal_of(opened, [keep], box(80, 80, 112, 96), "door", 0, 0) == "buried-door"
    walls = opened([WALL], ACROSS, "door", 0, 0)
    assert refusal_of(check_doors, [*walls, WALL], walls) == "buried-door"
    check_doors([*walls, Wall(footprint_mm=box(0, 48, 128, 64), height_mm=48)], walls)


@pytest.mark.parametrize(
    ("filling", "left"), [("open", []), ("door", [(0, 38.4, "closed")]), ("wall", [(0, 38.4, None)])]
)
def test_a_doubtful_box_is_open_a_door_or_wall_whatever_it_was(filling, left):
    gate = Wall(footprint_mm=box(48, 0, 80, 16), height_mm=38.4)
    for before in ([WALL], opened([WALL], ACROSS, "arch", 0, 38.4)):
        there = [wall for wall in filled(before, gate, filling) if solid_at([wall], 60, 8)]
        assert sorted((w.bottom_mm, w.height_mm, w.door) for w in there) == [*left, (38.4, 57.6, None)]


def test_what_cannot_be_built_is_refused():
    flat = Wall(id="flat", footprint_mm=((0, 0), (8, 8), (16, 16)), height_mm=48)
    vast = Wall(id="vast", footprint_mm=box(0, 0, 19_000, 19_000), height_mm=48)
    assert refusal_of(with_battlements, [flat], "flat", 19.2) == "no-wall"
    assert refusal_of(with_battlements, [vast], "vast", 19.2) == "too-big"
    assert refusal_of(with_battlements, [WALL], "long", 20_000) == "too-big"
    assert refusal_of(opened, [WALL], flat.footprint_mm, "door", 0, 0) == "no-area"
    assert refusal_of(opened, [WALL, *[flat] * (MAX_WALLS - 1)], ACROSS, "window", 19.2, 38.4) == "full"


def test_walls_that_share_an_id_are_told_apart():
    ids = [wall.id for wall in with_ids([WALL, WALL, WALL.model_copy(update={"id": "wall-1"})])]
    assert ids == ["long", "wall-2", "wall-1"]


def test_glare_is_a_wide_bleached_patch_on_the_table():
    image = np.full((600, 800, 3), 90, np.uint8)
    image[200:320, 300:420] = 255
    image[400:420, 200:600] = 255  # a white wall
    image[:90] = 255  # beside the table
    [patch] = glare_in(image, box(100, 100, 700, 500), stud_px=10)
    assert shapely.Polygon(patch).bounds == pytest.approx((300, 200, 420, 320), abs=10)


def test_a_door_may_be_dragged_right_into_a_corner():
    corner = Wall(footprint_mm=((0, 0), (128, 0), (128, 16), (16, 16), (16, 96), (0, 96)), height_mm=57.6)
    *_, door = opened([corner], box(16, -8, 48, 40), "door", 0, 0)
    assert (footprint(door).bounds, door.door) == ((16, 0, 48, 16), "closed")


def test_a_tangled_wall_is_what_its_outline_encloses_for_the_editor_and_for_vision():
    crossed, flat = ((0, 0), (64, 64), (64, 0), (0, 64)), ((100, 0), (140, 40), (180, 80))
    holes = (flat, ((200, 0),) * 3, box(56, 24, 80, 40))
    bow_tie = Wall(footprint_mm=crossed, holes_mm=holes, height_mm=57.6)
    walls = opened([bow_tie], box(-8, 24, 8, 40), "arch", 0, 38.4)
    assert [solid_at(walls, x, 32) for x in (4, 48, 60)] == [[(38.4, 57.6)], [(0, 57.6)], []]
    parts = [shapely.Polygon(wall.footprint_mm, wall.holes_mm) for wall in vision_walls_of([bow_tie])]
    assert sorted((part.is_valid, part.area) for part in parts) == [(True, 896), (True, 1024)]
