"""Angles in radians: `sin`, `cos`, `tan`, `arctan` and `pi`."""
