"""Linear arithmetic, and the calls to z3."""
