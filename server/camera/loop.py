"""The one thread that owns the session: it feeds it the camera's frames, and tells the room what it sees."""

from __future__ import annotations

import logging
import queue
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from calibration.camera import Image
from calibration.result import PlacedPhoto
from rules.play import Refusal
from server.camera.device import Device
from server.camera.map_picture import MapPicture
from server.camera.report import CameraPlan, CameraReport, Phase
from server.camera.session import CameraSession
from server.convert import walls_of
from server.room import Room
from server.store import StoreError
from vision.things import Sighting

FRAME_S = 1 / 15
AFTER_FAULT_S = 2.0
HOLD_S = 3.0  # for which a photo or a video's last frame is fed again, so that a last move comes to rest
CLOSING_S = 5.0
JOB_S = 50.0  # less than a page waits for an answer
RECENT_PICTURES, RECENT_LINES = 8, 300  # in memory only, for a problem report
FAULT = "Studsight could not read the picture, and is trying again."
log = logging.getLogger(__name__)

Result = TypeVar("Result")


class CameraLoop:
    """Safe to call from any thread. The callbacks come from the loop's own, `on_news` at each new report."""

    def __init__(
        self, room: Room, on_news: Callable[[], None], by_hand: Callable[[], Sequence[Sighting]]
    ) -> None:
        self._room, self._on_news, self._by_hand = room, on_news, by_hand
        self._session, self._device, self._map = CameraSession(), Device(), MapPicture()
        self.plan = self._session.plan
        self.report = self._told = self._session.report
        self.recent: deque[PlacedPhoto] = deque(maxlen=RECENT_PICTURES)
        self.history: deque[str] = deque(maxlen=RECENT_LINES)
        self._frame: Image | None = None
        self._feed_until_s, self._closed = 0.0, False
        self._has_failed = False  # on the last round, whose fault stays on show until one succeeds
        self._jobs: queue.SimpleQueue[tuple[Callable[[CameraSession], Any], Future[Any]]] = (
            queue.SimpleQueue()
        )
        self._wake, self._news = threading.Event(), threading.Condition()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def follow(self, plan: CameraPlan) -> None:
        if plan != self.plan:
            self.plan = plan
            self._wake.set()
        if plan.choice and self._thread.ident is None:
            self._thread.start()

    def ask(self, job: Callable[[CameraSession], Result]) -> Result:
        """Runs `job` between two frames, and gives its result once that has been reported."""
        if self.plan.choice is None:
            raise Refusal("no-camera", "No camera is in use.")
        answer: Future[Result] = Future()
        self._jobs.put((job, answer))
        self._wake.set()
        try:
            return answer.result(JOB_S)
        except TimeoutError:
            answer.cancel()
            raise Refusal(
                "busy", "The laptop is still looking at the table. Try again in a moment."
            ) from None

    def wait(
        self, timeout_s: float, done: Callable[[CameraReport], object] = lambda report: report.settled
    ) -> CameraReport:
        """Until the latest plan has been carried out, or has failed."""
        with self._news:
            if self.plan.choice:
                self._news.wait_for(lambda: self.report.plan == self.plan and done(self.report), timeout_s)
            return self.report

    def preview(self) -> Image | None:
        """The whole of the newest frame, room and all."""
        return self._device.newest()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(CLOSING_S)

    def _run(self) -> None:
        while not self._closed:
            self._wake.clear()
            plan, pause_s = self.plan, FRAME_S
            try:
                self._take_plan(plan)
                self._do_jobs()
                self._look()
                self._has_failed = False
            except Exception as error:
                self._has_failed = True
                self._own_up(plan, error)
                pause_s = AFTER_FAULT_S
            self._wake.wait(pause_s if plan.choice else None)
        self._device.close()

    def _own_up(self, plan: CameraPlan, error: Exception) -> None:
        problem = str(error) if isinstance(error, StoreError) else FAULT
        if self.report.problem != problem:
            log.warning("%s", problem, exc_info=not isinstance(error, StoreError))
            self.history.append(traceback.format_exc())
        with suppress(Exception):  # the room may be what failed
            self._publish(replace(self.report, plan=plan, settled=True, problem=problem))

    def _take_plan(self, plan: CameraPlan) -> None:
        if plan.choice is not self._session.plan.choice:
            self._device.turn_to(plan.choice)
            self._map = MapPicture()
            self.recent.clear()
            self._room.show_picture(None)
        self._session.follow(plan)
        self._session.set_by_hand(self._by_hand())

    def _do_jobs(self) -> None:
        while not self._jobs.empty():
            job, answer = self._jobs.get()
            if answer.set_running_or_notify_cancel():
                try:
                    result = job(self._session)
                    self._publish(self._session.report)
                except Exception as error:
                    answer.set_exception(error)
                else:
                    answer.set_result(result)

    def _look(self) -> None:
        session, now_s = self._session, time.monotonic()
        frame = self._device.frame_for(session)
        report = session.report
        if report.phase is Phase.SEARCHING and not self._has_failed:
            self._publish(report)  # the search may take seconds
        if frame is not self._frame or not report.settled:
            self._frame, self._feed_until_s = frame, now_s + HOLD_S
        thrown = session.step(frame, now_s) if frame is not None and now_s < self._feed_until_s else ()
        report = session.report
        if picture := self._map.news(report, session.by_hand, now_s):
            self._room.show_picture(picture)
            if self._map.source and self._map.source not in self.recent:
                self.recent.append(self._map.source)
        self._publish(report)
        if thrown:
            self._room.see_dice(thrown)

    def _publish(self, report: CameraReport) -> None:
        told = self._told
        is_news = report != told or report != self.report
        with self._news:
            self.report = report
            self._news.notify_all()
        if not is_news:
            return
        words = (report.phase, report.state, report.problem, *report.advice)
        if words != (told.phase, told.state, told.problem, *told.advice):
            self.history.append(f"{time.strftime('%H:%M:%S')} {'; '.join(filter(None, words))}")
        self._room.show_camera(report.state, (*filter(None, [report.problem]), *report.advice))
        self._on_news()
        is_fresh = not told.settled or told.plan != report.plan
        is_live = report.phase is Phase.TRACKING and report.settled and report.plan == self.plan
        if is_live and report.scan and not report.scan.mirrored:
            if is_fresh or told.scan is None or told.scan.units != report.scan.units:
                self._room.see(report.scan.units)
            if is_fresh or report.proposal != told.proposal:
                self._room.propose_scenery(None if report.proposal is None else walls_of(report.proposal))
        self._told = report
