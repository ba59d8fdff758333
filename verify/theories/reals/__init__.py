"""Sizes, roots, quotients and signs of real numbers."""
