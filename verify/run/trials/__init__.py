"""Which search gets how much work, for one step after another."""
