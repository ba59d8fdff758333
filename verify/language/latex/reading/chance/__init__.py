"""Expectations, probabilities, distributions and densities."""
