"""Reading badges: shape first (`search`, `shape`), then colour (`palette`, `naming`), then place (`feet`)."""

from vision.badges.reader import BadgeReader, Doubt, Reading

__all__ = ["BadgeReader", "Doubt", "Reading"]
