"""The search for a contradiction, with ever more lemmas about the terms that occur."""
