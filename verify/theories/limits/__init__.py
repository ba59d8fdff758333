"""Sequences, series and limits."""
