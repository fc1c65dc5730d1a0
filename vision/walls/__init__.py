"""Finds walls and platforms in one picture. docs/walls.md says how."""

from vision.walls.find import find_walls
from vision.walls.shapes import blind_spots, changed, patched

__all__ = ["blind_spots", "changed", "find_walls", "patched"]
