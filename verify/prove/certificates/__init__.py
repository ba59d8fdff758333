"""Proofs that are kept, to be replayed."""
