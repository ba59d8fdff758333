"""A second opinion on equalities: sympy works them again from the typed tree, entry by entry at small sizes.

Nothing here imports the kernel, the prover, the lowering or the evaluator, so a bug in one of those is not repeated.
"""
