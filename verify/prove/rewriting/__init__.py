"""Rewrites that need a condition, with their proofs."""
