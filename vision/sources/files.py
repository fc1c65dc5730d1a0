"""Checks that photos and videos share."""

from __future__ import annotations

from enum import Enum, auto
from pathlib import Path

import numpy as np

from calibration.camera import Image
from vision.sources.source import SourceError

HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
QUICKTIME_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
MATROSKA = b"\x1a\x45\xdf\xa3"
PHOTO_MARKS = (b"\xff\xd8", b"\x89PNG", b"BM", b"II*\0", b"MM\0*")


class FileKind(Enum):
    PHOTO = auto()
    VIDEO = auto()


def kind_of(path: Path) -> FileKind:
    """Judged by content, not by name, so that FFmpeg never follows a playlist onto the network."""
    head = _head(path)
    if head[4:8] == b"ftyp" and head[8:12] in HEIC_BRANDS:
        raise SourceError(
            f"{path} is a HEIC photo: export it as JPEG, "
            "or on an iPhone choose Settings > Camera > Formats > Most Compatible."
        )
    if head[4:12] == b"ftypavif":
        raise SourceError(f"{path} is an AVIF photo: export it as JPEG.")
    if head.startswith(PHOTO_MARKS) or head[8:12] == b"WEBP":
        return FileKind.PHOTO
    if head[4:8] in QUICKTIME_BOXES or head.startswith(MATROSKA) or head[8:12] == b"AVI ":
        return FileKind.VIDEO
    raise SourceError(
        f"{path} is not a photo or a video that can be read: use JPEG, PNG or WebP, or MP4, MOV, MKV or AVI."
    )


def _head(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise SourceError(f"{path} is a folder: name the photo or video inside it.")
        if not path.is_file():
            raise SourceError(f"There is no file {path}: check its name and folder.")
        with path.open("rb") as file:
            head = file.read(16)
    except OSError as error:
        raise SourceError(
            f"{path} cannot be opened ({error.strerror}): copy it to a folder of yours."
        ) from None
    if not head:
        raise SourceError(f"{path} is empty: copy it from the camera again.")
    return head


def refuse_greyscale(image: Image, path: Path) -> None:
    """Greyscale is often saved with three equal channels. A blank picture is left for others to explain."""
    step = max(1, max(image.shape) // 500)
    sample = image[::step, ::step]
    if np.ptp(sample, axis=2).max() <= 3 and sample.std() > 8:
        raise greyscale_error(path)


def greyscale_error(path: Path) -> SourceError:
    return SourceError(f"{path} is greyscale, and badges are read by colour: take it again in colour.")
