"""Who is on the table and where, revised by reading badges only where something happened."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from calibration.camera import Floats
from vision.badges import BadgeReader
from vision.things import Piece, Scan, Sighting, Wall
from vision.tracking.activity import Activity, Changes
from vision.tracking.appearance import Picture
from vision.tracking.outline import outline_px
from vision.tracking.thumbnail import Box, Map, grow
from vision.tracking.track import Track, agree, mean_of
from vision.tracking.unknown import revised_unknown

LOOK_MARGIN_MM = 8.0  # a change this near to motion has not settled
OVERHANG_MM = 60.0  # a raised badge may show beyond the board's edge
LEAST_CHANGE_MM2 = 60.0  # about one tile
BADGE_DIFFERENCE = 0.16  # the edge of a shadow makes less
GONE_S = 1.0  # long enough for a carried piece to be put down, so that a move is one report
HIDDEN_S = 3.0  # under a hand
SECOND_LOOK_S = 0.25  # by when blur and compression have cleared
FIRST_SWEEP_S, LAST_SWEEP_S = 2.0, 30.0  # between searches of the whole frame for a missed unit
TRIES = 4  # looks at a new pose before it is forgotten
SWEEP_BACKOFF = 4  # times the last wait, since a unit that one sweep misses is seldom there
BOX_MARGIN_MM = 16.0  # round a change, so that a look takes in the whole badge
SWEEP_PATIENCE = 2  # times as long, while a hand may be what hides the unit


@dataclass
class NewPose:
    """A new pose, which is believed once it has been read twice at rest."""

    unit: Sighting
    outline_px: Floats
    at_rest: bool
    tries: int = TRIES


class UnitTracks:
    def __init__(
        self, reader: BadgeReader, scan: Scan, picture: Picture, activity: Activity, t_s: float
    ) -> None:
        self.strangers, self.mirrored = scan.strangers, scan.mirrored
        self._reader = reader
        self._walls: Sequence[Wall] = scan.walls
        self._pieces = {piece.name: piece for piece in reader.pieces}
        units = (unit for unit in scan.units if unit.name in self._pieces)
        self._tracks = {unit.name: Track(picture, self._pieces[unit.name], unit) for unit in units}
        self._poses: dict[str, NewPose] = {}
        self._changes, self._previous = Changes(activity.thumbnail, BADGE_DIFFERENCE), picture.image
        self._second_looks: deque[tuple[float, Map]] = deque()
        self._swept_s, self._sweep_after_s = t_s, FIRST_SWEEP_S
        self._strangers_stale = False

    @property
    def units(self) -> tuple[Sighting, ...]:
        return tuple(self._tracks[name].unit for name in self._pieces if name in self._tracks)

    @property
    def outlines_px(self) -> list[Floats]:
        placed: list[Track | NewPose] = [*self._tracks.values(), *self._poses.values()]
        return [each.outline_px for each in placed]

    @property
    def is_waiting(self) -> bool:
        """Whether there is work to do even if nothing stirs."""
        missing = any(track.missing_since_s is not None for track in self._tracks.values())
        return missing or bool(self._poses or self._second_looks) or self._must_sweep

    @property
    def _must_sweep(self) -> bool:
        return self._sweep_after_s == 0 or self._strangers_stale

    @property
    def _is_anyone_missing(self) -> bool:
        return not self._pieces or sum(track.unit.seen for track in self._tracks.values()) < len(self._pieces)

    def set_pieces(self, pieces: Sequence[Piece]) -> None:
        self._pieces = {piece.name: piece for piece in pieces}
        self._tracks = {name: track for name, track in self._tracks.items() if name in self._pieces}
        self._poses.clear()
        self._sweep_after_s, self._strangers_stale = 0.0, True

    def set_walls(self, walls: Sequence[Wall]) -> None:
        self._walls = walls
        for track in self._tracks.values():
            track.ground_changed = True
        self._poses.clear()
        self._sweep_after_s = 0.0

    def follow_camera(self, picture: Picture, activity: Activity, t_s: float) -> None:
        """Anything may have happened while the camera was astray."""
        for track in self._tracks.values():
            track.outline_px = outline_px(track.piece, track.unit, picture.calibration.camera)
            track.busy_since_s = t_s
        self._poses.clear()
        self._second_looks.clear()
        self._changes, self._previous = Changes(activity.thumbnail, BADGE_DIFFERENCE), picture.image
        self._strangers_stale = True  # one sweep; whoever that misses anew brings on more

    def update(self, picture: Picture, activity: Activity, t_s: float) -> None:
        grid, previous, self._previous = activity.grid, self._previous, picture.image
        wanted = self._changed_places(activity, t_s)
        self._reopen_unseen(picture, activity, wanted, t_s)
        due = [pose for pose in self._poses.values() if activity.is_calm(pose.outline_px)]
        doubted = [track for track in self._tracks.values() if self._check(track, picture, activity, t_s)]
        wanted |= grid.paint([pose.outline_px for pose in due] + [track.outline_px for track in doubted])
        for pose in due:
            pose.tries -= 1
        boxes = grid.boxes(wanted, BOX_MARGIN_MM, LEAST_CHANGE_MM2)
        patience = SWEEP_PATIENCE if activity.hand_on_board else 1
        overdue = self._is_anyone_missing and t_s - self._swept_s >= patience * self._sweep_after_s
        if boxes or overdue or self._must_sweep:
            picture = picture.averaged(previous, boxes)
            for box in boxes:
                self._look(picture, activity, box)
            if not boxes:
                self._sweep(picture, activity, t_s)
        self._poses = {name: pose for name, pose in self._poses.items() if pose.tries > 0}
        for track in doubted:
            self._judge_missing(track, picture, activity, t_s)

    def _changed_places(self, activity: Activity, t_s: float) -> Map:
        """Changes that have just settled, and once more those where the first look found no piece."""
        changed = self._changes.take(activity, grow(activity.restless, LOOK_MARGIN_MM) | activity.busy)
        changed &= grow(activity.grid.board, OVERHANG_MM)
        if changed.any():
            self._second_looks.append((t_s + SECOND_LOOK_S, changed))
        if self._second_looks and self._second_looks[0][0] <= t_s:
            explained = activity.near_pieces(GONE_S, BOX_MARGIN_MM)
            changed = changed | (self._second_looks.popleft()[1] & (1 - explained))
        return changed

    def _reopen_unseen(self, picture: Picture, activity: Activity, changed: Map, t_s: float) -> None:
        """What made a spot doubtful may have lain beside it, and have gone now."""
        for track in self._tracks.values():
            if track.unit.seen or track.appearance is None or track.missing_since_s is not None:
                continue
            if (changed & activity.grid.paint([track.appearance.frame_px(picture)])).any():
                track.missing_since_s = t_s

    def _check(self, track: Track, picture: Picture, activity: Activity, t_s: float) -> bool:
        """Looks in on a unit after a disturbance. True if its badge should be searched for now."""
        if not activity.is_calm(track.outline_px):
            track.missing_since_s = None
            if track.busy_since_s is None:
                track.busy_since_s = t_s
            elif t_s - track.busy_since_s > HIDDEN_S:
                track.busy_since_s = t_s
                track.unit = replace(track.unit, seen=track.in_place(picture))
            return False
        if track.busy_since_s is not None:
            track.busy_since_s = None
            if track.in_place(picture):
                track.confirm()
                return False
            track.missing_since_s = t_s
            return True
        track.renew_appearance(picture, activity, t_s)
        return track.missing_since_s is not None and t_s - track.missing_since_s >= GONE_S

    def _judge_missing(self, track: Track, picture: Picture, activity: Activity, t_s: float) -> None:
        name = track.unit.name
        if self._tracks.get(name) is not track or track.missing_since_s is None:
            return
        if t_s - track.missing_since_s < GONE_S:
            return
        track.missing_since_s = None
        self._sweep_after_s = 0.0  # it may have been put down where the first looks missed it
        others: list[Track | NewPose] = [*self._tracks.values(), *self._poses.values()]
        others_px = [other.outline_px for other in others if other.unit.name != name]
        replaced = any(track.gave_way_to(other) for other in self._tracks.values())
        if replaced or (
            track.appearance
            and track.appearance.plainly_empty(picture, others_px + activity.hand_outlines_px)
        ):
            del self._tracks[name]
        else:
            track.unit = replace(track.unit, seen=False)

    def _sweep(self, picture: Picture, activity: Activity, t_s: float) -> None:
        """Searches the whole frame, ever more rarely, for units that were missed."""
        self._swept_s = t_s
        self._sweep_after_s = min(LAST_SWEEP_S, max(FIRST_SWEEP_S, SWEEP_BACKOFF * self._sweep_after_s))
        settled = [
            name
            for name, track in self._tracks.items()
            if track.busy_since_s is None and not track.needs_a_fresh_start(picture)
        ]
        if self._strangers_stale:
            settled = []  # the pieces or the camera have changed
            self.strangers, self._strangers_stale = (), False
        self._look(picture, activity, None, settled)

    def _look(
        self, picture: Picture, activity: Activity, box: Box | None, settled: Collection[str] = ()
    ) -> None:
        vehicles = [track.unit for track in self._tracks.values() if track.piece.hull_mm]
        reading = self._reader.read(picture.image, picture.calibration, self._walls, box, vehicles, settled)
        if box is None:
            self.mirrored = reading.mirrored
        for unit in reading.units:
            self._weigh(unit, picture, activity)
        self.strangers = revised_unknown(
            self.strangers, reading.strangers, box, picture.calibration, activity
        )

    def _weigh(self, reading: Sighting, picture: Picture, activity: Activity) -> None:
        name = reading.name
        piece, track, pose = self._pieces[name], self._tracks.get(name), self._poses.pop(name, None)
        outline = outline_px(piece, reading, picture.calibration.camera)
        at_rest = activity.is_calm(outline)
        if track and track.revised(picture, piece, reading) == replace(track.unit, seen=True):
            if at_rest and track.is_at(picture, reading) and track.needs_a_fresh_start(picture):
                self._tracks[name] = Track(picture, piece, replace(track.unit, seen=True))
        elif at_rest and pose and pose.at_rest and agree(pose.unit, reading):
            unit = mean_of(pose.unit, reading)
            if piece.turret and unit.turret_heading_deg is None and pose.tries > 0:
                self._poses[name] = pose  # a few more frames may show the turret
            else:
                self._tracks[name] = Track(
                    picture, piece, track.revised(picture, piece, unit) if track else unit
                )
        else:
            self._poses[name] = NewPose(reading, outline, at_rest, pose.tries if pose else TRIES)
