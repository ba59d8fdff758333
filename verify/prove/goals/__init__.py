"""One goal: opening it, choosing instances of its facts, and reducing it to other goals."""
