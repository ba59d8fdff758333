"""The search for proofs. It is not trusted: all that it finds goes through the kernel. From the top down:

one claim         prover, questions, structure, account
kept proofs       archive, recording, tidying, farkas
one step          answering, hints
one goal          tactics, goals, conditions, strategies/
quantified facts  instances, guesses, matching
rewriting         prepare, simplify, rewriting, stating, ranges, logarithms, quotients, symmetry
a contradiction   ground, nonlinear, relevance
its lemmas        laws, congruences, power_sums, growth, lifting, products, squares, spaces, gram, minors, lengths
side conditions   signs, elimination
derived rules     sums, generic, derived
shared by all     search, solver, context, facts, parts, polynomials, indexing
"""

from verify.prove.account import Attempt
from verify.prove.archive import Archive
from verify.prove.prover import Effort, Prover, holds

__all__ = ["Archive", "Attempt", "Effort", "Prover", "holds"]
