"""Least and greatest values."""
