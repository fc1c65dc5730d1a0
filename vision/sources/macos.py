"""What macOS does only on the main thread: ask for the camera, and tell of cameras that come and go."""

from __future__ import annotations

import importlib
import platform
import time
from typing import Any

from vision.sources.source import SourceError

NOT_ASKED, ALLOWED = 0, 3  # AVAuthorizationStatus; 1 is restricted and 2 denied
ANSWER_S = 60.0


def ask_permission() -> None:
    """Call on the main thread, before any camera opens. The first time on macOS, it awaits the user."""
    if _status() != NOT_ASKED:
        return
    apple = _avfoundation()
    apple.AVCaptureDevice.requestAccessForMediaType_completionHandler_(apple.AVMediaTypeVideo, lambda _: None)
    deadline = time.monotonic() + ANSWER_S
    while _status() == NOT_ASKED and time.monotonic() < deadline:
        notice_cameras()
        time.sleep(0.05)


def notice_cameras() -> None:
    """Call now and then on the main thread. Until its run loop turns, a replugged camera stays unknown."""
    if platform.system() == "Darwin":
        apple = _avfoundation()
        apple.NSRunLoop.currentRunLoop().runUntilDate_(apple.NSDate.dateWithTimeIntervalSinceNow_(0))


def require_permission() -> None:
    status = _status()
    if status == NOT_ASKED:
        raise SourceError("macOS has not yet allowed the camera: start Studsight again and answer Allow.")
    if status != ALLOWED:
        raise SourceError(
            "macOS denies permission to use the camera: switch on Terminal in "
            "System Settings > Privacy & Security > Camera, then start Studsight again."
        )


def _status() -> int:
    if platform.system() != "Darwin":
        return ALLOWED
    apple = _avfoundation()
    return int(apple.AVCaptureDevice.authorizationStatusForMediaType_(apple.AVMediaTypeVideo))


def _avfoundation() -> Any:
    return importlib.import_module("AVFoundation")  # cv2-enumerate-cameras brings it, on macOS only
