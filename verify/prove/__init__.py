"""The search for proofs. It is not trusted: all that it finds goes through the kernel. From the top down:

prover, schedule, hints, structure    one claim: its checks, the facts for each, and the final theorem
tactics, goals, strategies/           one goal: opening it, and reducing it to others
instances, matching                   values for quantified facts
prepare, simplify, rewriting, ranges, logarithms, quotients      rewrites that need a condition
ground, nonlinear                     a contradiction, from more and more lemmas
laws, congruences, growth, lifting, products, spaces, gram, minors, lengths      the lemmas
signs, sums, generic, derived         side conditions and derived rules
search, context, parts                what they all share
"""

from verify.prove.prover import Attempt, Effort, Prover, holds

__all__ = ["Attempt", "Effort", "Prover", "holds"]
