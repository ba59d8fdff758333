"""Lengths other than the Euclidean one."""
