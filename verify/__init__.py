"""Checks the mathematics in machine-learning and optimisation notes."""
