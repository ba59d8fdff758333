"""The trusted kernel, and the only maker of a `Theorem`. In reading order:

terms        what a term is
signature    the functions, binders and laws that theories declare
arithmetic   the normal form of numbers
formulas     the normal form of statements
binders      sums, quantifiers and substitution
calculus     derivatives, and what they and continuity require
query        the question that z3 is asked
theorem      the rules of logic
rules        the rules of arithmetic, of ranges and of analysis
families     the rules that sums and extremes share
integrals    the terms of integration
integration  its rules
outcomes     the terms of probability
expectations its rules
transforms   that a moment generating function tells a distribution
algebra      identities between quotients, by sympy
certificate  a proof as plain data, and its replay
"""
