"""One thread that feeds the camera's newest frames to the tracker, and tells the room what it sees."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import cv2

from calibration.camera import Image
from server.convert import walls_of
from server.setup.following import Following
from server.setup.sight import Aim, Orders, Sight
from server.store import StoreError
from vision.sources import Frame, Source, SourceError, open_source
from vision.sources.live import SETTLE_S, LiveSource
from vision.things import CameraState, Setup

if TYPE_CHECKING:
    from server.room import Room

FRAME_S = 1 / 15
RETRY_S = 2.0
HOLD_S = 3.0  # for which a photo or a video's last frame is fed again, so that a last move comes to rest
TRIES = 3  # a hand may be in the way
CLOSING_S = 5.0
FAULT = "Studsight could not read the picture, and is trying again."
log = logging.getLogger(__name__)


class Watcher:
    """`on_news` is called from the watcher's thread whenever `sight` has changed."""

    def __init__(self, room: Room, on_news: Callable[[], None]) -> None:
        self._room, self._on_news = room, on_news
        self.orders = Orders()
        self.sight = self._told = Sight(self.orders)
        self._source: Source | None = None
        self._following: Following | None = None
        self._frame: Frame | None = None
        self._aim: Aim | None = None
        self._problem, self._failures, self._retry_at_s = "", 0, 0.0
        self._feed_until_s = 0.0
        self._closed = False
        self._wake, self._news = threading.Event(), threading.Condition()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def order(self, orders: Orders) -> None:
        if orders != self.orders:
            self.orders = orders
            self._wake.set()
        if orders.aim and self._thread.ident is None:
            self._thread.start()

    def wait(self, timeout_s: float, done: Callable[[Sight], object] = lambda sight: sight.settled) -> Sight:
        """Until the latest orders have been carried out, or have failed."""
        with self._news:
            if self.orders.aim:
                self._news.wait_for(lambda: self.sight.orders == self.orders and done(self.sight), timeout_s)
            return self.sight

    def preview(self) -> Image | None:
        """The whole of the newest frame, room and all."""
        source, aim = self._source, self._aim
        frame = source and source.newest()
        return _upright(frame, aim) if frame and aim else None

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(CLOSING_S)

    def _run(self) -> None:
        while not self._closed:
            self._wake.clear()
            orders, pause_s = self.orders, FRAME_S
            try:
                self._publish(self._look(orders))
            except Exception as error:
                self._own_up(orders, error)
                pause_s = RETRY_S
            self._wake.wait(pause_s if orders.aim else None)
        self._let_go()

    def _own_up(self, orders: Orders, error: Exception) -> None:
        problem = str(error) if isinstance(error, StoreError) else FAULT
        if self.sight.problem != problem:
            log.warning("%s (%r)", problem, error)
            log.debug("The cause:", exc_info=error)
        with suppress(Exception):  # the room may be what failed
            self._publish(replace(self.sight, orders=orders, settled=True, problem=problem))

    def _look(self, orders: Orders) -> Sight:
        aim = orders.aim
        if aim is not self._aim:
            self._turn_to(orders)
        if aim is None:
            return Sight(orders)
        source = self._opened(aim)
        if source is None:
            return Sight(orders, state=CameraState.LOST, problem=self._problem)
        sight = Sight(orders, camera_name=source.name, state=CameraState.STILL, advice=source.advice)
        frame = source.newest()
        if source.lost or frame is None:
            return replace(sight, state=CameraState.LOST, scan=self.sight.scan, image=self.sight.image)
        if aim.setup is None:
            return sight
        if self._following is None and isinstance(source, LiveSource) and frame.t_s < SETTLE_S:
            return replace(sight, settled=False)  # its focus and exposure are still settling
        if self._following is None:
            self._search(sight, aim.setup, _upright(frame, aim), frame)
        if self._following is None:
            hopeless = self._failures >= TRIES or source.newest() is self._frame
            return replace(sight, state=CameraState.MOVED, problem=self._problem, settled=hopeless)
        return self._follow(self._following, sight, aim, frame)

    def _turn_to(self, orders: Orders) -> None:
        before, aim = self._aim, orders.aim
        must_refocus = aim and aim.refocus and isinstance(self._source, LiveSource)
        if must_refocus or not (aim and before and aim.source == before.source):
            self._let_go()
        self._aim, self._following, self._frame = aim, None, None
        self._problem, self._failures, self._retry_at_s = "", 0, 0.0
        self._publish(Sight(orders, settled=False, camera_name=self._source.name if self._source else ""))
        self._room.show_picture(None)

    def _let_go(self) -> None:
        source, self._source = self._source, None
        if source:
            source.close()

    def _opened(self, aim: Aim) -> Source | None:
        if self._source is None and time.monotonic() >= self._retry_at_s:
            try:
                self._source, self._problem = open_source(aim.source), ""
            except SourceError as error:
                self._problem, self._retry_at_s = str(error), time.monotonic() + RETRY_S
        return self._source

    def _search(self, sight: Sight, setup: Setup, image: Image, frame: Frame) -> None:
        if frame is self._frame or time.monotonic() < self._retry_at_s:
            return
        if not self._failures:
            self._publish(replace(sight, settled=False))
        try:
            self._following, self._failures = Following(sight, setup, image), 0
        except ValueError as error:
            self._frame, self._problem, self._failures = frame, str(error), self._failures + 1
            self._retry_at_s = time.monotonic() + RETRY_S

    def _follow(self, following: Following, sight: Sight, aim: Aim, frame: Frame) -> Sight:
        now_s = time.monotonic()
        following.obey(sight.orders)
        if frame is not self._frame or not following.settled:
            self._frame, self._feed_until_s = frame, now_s + HOLD_S
        if now_s < self._feed_until_s:
            following.feed(_upright(frame, aim), now_s)
            if picture := following.new_picture(now_s):
                self._room.show_picture(picture)
        is_being_aimed = sight.orders.walls is None and aim.setup and not aim.setup.corners_px
        if following.camera_moved and is_being_aimed:
            self._following = self._frame = None  # it may now take in more of the table
            return replace(sight, state=CameraState.MOVED, settled=False)
        return following.described(sight)

    def _publish(self, sight: Sight) -> None:
        told = self._told
        is_news = sight != told or sight != self.sight
        with self._news:
            self.sight = sight
            self._news.notify_all()
        if not is_news:
            return
        self._room.show_camera(sight.state, (sight.problem, *sight.advice) if sight.problem else sight.advice)
        self._on_news()
        is_fresh = not told.settled or told.orders != sight.orders
        if sight.settled and sight.scan and not sight.scan.mirrored and sight.orders == self.orders:
            if is_fresh or told.scan is None or told.scan.units != sight.scan.units:
                self._room.see(sight.scan.units)
            offered = sight.offered_walls
            if is_fresh or offered != told.offered_walls:
                self._room.offer_walls(None if offered is None else walls_of(offered))
        self._told = sight


def _upright(frame: Frame, aim: Aim) -> Image:
    return cv2.flip(frame.image, 1) if aim.flipped else frame.image
