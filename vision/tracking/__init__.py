"""Follows the table through a video, and reports what has come to rest."""

from vision.tracking.tracker import Report, Tracker

__all__ = ["Report", "Tracker"]
