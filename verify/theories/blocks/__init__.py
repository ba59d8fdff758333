"""Vectors end to end, and matrices of blocks."""
