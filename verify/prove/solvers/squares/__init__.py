"""Sums of squares whose weights depend on parameters. Floats find their shape, and exact algebra their values.

Nothing here knows the kernel's terms. Its modules load numpy, Clarabel or sympy, except `problem`.
"""
