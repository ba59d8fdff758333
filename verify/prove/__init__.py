"""The search for proofs. It is not trusted: all that it finds goes through the kernel.

From the top down: steps, certificates, goals, lemmas, rewriting, facts, solvers, terms. It names no theory: their
tactics join it through `extensions`.
"""

from verify.prove.certificates.archive import Archive
from verify.prove.steps.account import Attempt
from verify.prove.steps.prover import Effort, Prover, holds

__all__ = ["Archive", "Attempt", "Effort", "Prover", "holds"]
