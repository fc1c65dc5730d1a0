"""What every source of pictures offers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from calibration.camera import Image


class SourceError(ValueError):
    """No picture can be had. The message is one line, with the cause and the cure."""


@dataclass(frozen=True, eq=False)
class Frame:
    t_s: float  # since the source was opened
    image: Image


class Source(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def lost(self) -> bool:
        """True while a camera or stream sends nothing new. It reconnects by itself."""

    @property
    def advice(self) -> tuple[str, ...]: ...

    def newest(self) -> Frame | None:
        """The latest frame, without waiting: the same object until there is a new one."""

    def close(self) -> None: ...
