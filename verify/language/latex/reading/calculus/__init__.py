"""Integrals and limits."""
