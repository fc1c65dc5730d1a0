"""What the pages are told of photos: the walk round so far, the picture to tap on, and the last snap."""

from __future__ import annotations

import math

import numpy as np
from pydantic import Field

from calibration.result import PlacedPhoto
from rules.table import Place, Value
from rules.words import sentence
from server.referee.orders import Actor
from server.setup import walk_round
from server.setup.draft import Pixel
from server.setup.lobby import Lobby
from server.setup.snaps import Arrow, TakenSnap, name_of
from server.setup.uploads import Phone
from vision.table_area import box_of_table

ARRIVED_MM = 24.0  # a figure that is put this near something new is that thing


class WalkRoundView(Value):
    photos: int
    sides: tuple[int, ...] = Field(description="Covered, in order: eighths of a turn anticlockwise from +x.")
    next_side: int | None
    is_scanned: bool = Field(description="The scenery was made from all these photos.")
    is_full: bool


class FigureInPicture(Value):
    name: str
    pixel: Pixel


class PictureView(Value):
    name: str = Field(description="Send it back with each tap.")
    url: str
    size_px: tuple[int, int]
    table_px: tuple[Pixel, Pixel] = Field(description="Two corners of a box round the table.")
    figures: tuple[FigureInPicture, ...] = Field(description="The feet of those with no badge.")


class NewThing(Value):
    pixel: Pixel
    place: Place


class SnapView(Value):
    picture: str
    turn: tuple[str | None, int] | None = Field(description="The team and the turn's number, after it.")
    arrows: tuple[Arrow, ...]
    left: tuple[str, ...] = Field(description="Figures with no badge that have left their spots.")
    new_things: tuple[NewThing, ...]
    advice: tuple[str, ...]


class PhotosView(Value):
    by_photo: bool
    advice: tuple[str, ...] = Field(description="On the first photo.")
    can_snap: bool
    may_change_scenery: bool
    is_scanning: bool
    phones: tuple[Phone, ...] = Field(description="Those that the host may lend the walk round to.")
    walk_round: WalkRoundView
    picture: PictureView | None
    snap: SnapView | None


def photos_view(lobby: Lobby, caller: Actor) -> PhotosView:
    plan, rig, last, shown = lobby.camera.plan, lobby.rig, lobby.snaps.last, lobby.snaps.picture
    count = len(plan.photos[1:])
    sides = walk_round.covered_sides(plan.photos)
    return PhotosView(
        by_photo=bool(rig and rig.by_photo),
        advice=(*lobby.report.advice, *plan.photos[0].calibration.advice) if plan.photos else (),
        can_snap=plan.reference is not None or shown is not None,
        may_change_scenery=lobby.loan.allows(caller),
        is_scanning=lobby.scans_running > 0,
        phones=lobby.loan.phones() if caller.host else (),
        walk_round=WalkRoundView(
            photos=count,
            sides=sides,
            next_side=walk_round.next_side(sides),
            is_scanned=plan.reference is None or plan.reference.views_scanned >= count,
            is_full=count >= walk_round.MOST_VIEWS,
        ),
        picture=shown and _picture_view(shown, lobby),
        snap=last and snap_view(last, lobby),
    )


def _picture_view(shown: PlacedPhoto, lobby: Lobby) -> PictureView:
    camera, name = shown.calibration.camera, name_of(shown)
    last = lobby.snaps.last
    is_live = not (lobby.rig and lobby.rig.by_photo) and not (last and last.photo is shown)
    figures = lobby.by_hand()
    feet = camera.pixel_from_table(np.reshape([(f.x_mm, f.y_mm, f.z_mm) for f in figures], (-1, 3))).tolist()
    return PictureView(
        name=name,
        url=f"/api/setup/handheld/picture.jpg?v={name}-{lobby.room.view.camera.picture if is_live else 0}",
        size_px=camera.size_px,
        table_px=box_of_table(shown.calibration),
        figures=tuple(FigureInPicture(name=f.name, pixel=at) for f, at in zip(figures, feet, strict=True)),
    )


def snap_view(taken: TakenSnap, lobby: Lobby) -> SnapView:
    """Without what the players have put right since."""
    snap, then, now = taken.snap, taken.by_hand, lobby.by_hand()
    moved_to = [(figure.x_mm, figure.y_mm) for figure in now if figure not in then]
    unmoved = {figure.name for figure in now if figure in then}
    return SnapView(
        picture=name_of(taken.photo),
        turn=taken.turn and (taken.turn.team, taken.turn.number),
        arrows=taken.arrows,
        left=tuple(name for name in snap.left if name in unmoved),
        new_things=tuple(
            NewThing(pixel=new.pixel, place=Place(x_mm=new.x_mm, y_mm=new.y_mm, z_mm=new.z_mm))
            for new in snap.arrivals
            if all(math.dist(spot, (new.x_mm, new.y_mm)) > ARRIVED_MM for spot in moved_to)
        ),
        advice=tuple(sentence(line.removesuffix(".")) for line in snap.advice),
    )
