"""Notations that are short for something plainer."""
