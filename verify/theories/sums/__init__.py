"""Sums and products over a range."""
