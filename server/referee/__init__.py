"""Turns what players tap and what they move into outcomes in the log. It knows no game by name."""
