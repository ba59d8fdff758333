"""Closed sets, and the nearest point of a convex one."""
