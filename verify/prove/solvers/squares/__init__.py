"""Sums of squares whose weights depend on parameters. Floats find their shape, and exact algebra their values.

Nothing here knows the kernel's terms. `floats` loads numpy and Clarabel, which is slow; `problem` does not.
"""
