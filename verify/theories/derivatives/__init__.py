"""Continuity and derivatives."""
