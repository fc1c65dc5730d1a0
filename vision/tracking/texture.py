"""The table's fine pattern of studs or grain. Light and shade leave it in view; a hand or a cover doesn't."""

from __future__ import annotations

from typing import Any

import cv2
from numpy.typing import NDArray

WINDOW_PX = (5, 5)  # 20 mm: a few studs, and about a finger
SAME_PATTERN = 0.4  # a correlation; a shadow leaves more, even in a dim room
SMOOTHER = 0.4  # of the pattern's energy: skin and cloth have less


def texture_of(log_grey: NDArray[Any]) -> NDArray[Any]:
    """Of a picture with 2 mm pixels."""
    texture: NDArray[Any] = log_grey - cv2.blur(log_grey, (3, 3))
    return texture


def compare(then: NDArray[Any], now: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Masks with 4 mm pixels: where the pattern still shows, and where something smooth has replaced it."""
    half = (then.shape[1] // 2, then.shape[0] // 2)
    products = (then * now, then * then, now * now)
    shared, before, after = (cv2.blur(cv2.resize(each, half), WINDOW_PX) for each in products)
    shows = (shared > 0) & (shared * shared > SAME_PATTERN**2 * before * after)
    return shows, ~shows & (after < SMOOTHER * before)
