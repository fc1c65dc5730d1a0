"""Geometry and games, as pure functions: no OpenCV and no I/O."""
