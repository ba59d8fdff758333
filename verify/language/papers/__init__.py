"""Theorems as papers print them: their sentences, their hypotheses, and the displays of their proofs."""
