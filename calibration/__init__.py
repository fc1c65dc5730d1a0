"""Pixels to millimetres and back: the camera model, and how to find it from a picture."""
