"""Definite matrices, eigenvalues, roots and the spectral norm."""
