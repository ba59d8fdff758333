"""What can be said of an unknown step: what is left of it, a lemma, a theorem that is near, and random tries."""
