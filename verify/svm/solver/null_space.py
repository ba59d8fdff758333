"""An exact null vector of an integer matrix, by p-adic lifting (Dixon's method).

Elimination in fractions multiplies numbers of thousands of digits n³ times. Lifting eliminates once, modulo a prime,
in machine integers, and then finds the answer one base-p digit at a time.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from math import gcd, isqrt

import numpy as np

# A sum of 2**15 products of two numbers of this many bits fits a machine integer.
BITS = 24


def null_vector(matrix: np.ndarray) -> np.ndarray | None:
    """Integers v, not all 0, with matrix @ v = 0. None if the columns are independent."""
    equations: np.ndarray = np.array([row // (gcd(*row) or 1) for row in matrix], dtype=object).reshape(matrix.shape)
    for prime in _primes():
        rows, inverse = _invert_leading_columns((equations % prime).astype(np.int64), prime)
        rank = len(rows)
        if rank == equations.shape[1]:
            return None
        vector = np.zeros(equations.shape[1], dtype=object)
        vector[:rank], vector[rank] = _lift(equations[rows, :rank], -equations[rows, rank], inverse, prime)
        # Columns can be dependent modulo the prime alone. Only finitely many primes do that.
        if not any(equations @ vector):
            return vector
    raise ArithmeticError("every prime divides a minor of the matrix")


def _primes() -> Iterator[int]:
    return filter(_is_prime, range(2**BITS - 1, 2, -2))


@cache
def _is_prime(odd: int) -> bool:
    return all(odd % divisor for divisor in range(3, isqrt(odd) + 1, 2))


def _invert_leading_columns(work: np.ndarray, prime: int) -> tuple[np.ndarray, np.ndarray]:
    """Gauss–Jordan in place, up to the first dependent column: the pivot rows, and the inverse of their block."""
    order = np.arange(len(work))
    rank = 0
    while rank < work.shape[1]:
        column = work[:, rank] % prime
        candidates = np.flatnonzero(column[rank:])
        if not len(candidates):
            break
        pivot = rank + candidates[0]
        for array in (work, order, column):
            array[[rank, pivot]] = array[[pivot, rank]]
        work[:, rank] = 0
        work[rank, rank] = 1
        work[rank] = work[rank] % prime * pow(int(column[rank]), -1, prime) % prime
        column[rank] = 0
        work -= np.outer(column, work[rank])
        rank += 1
    return order[:rank], work[:rank, :rank] % prime


def _lift(matrix: np.ndarray, target: np.ndarray, inverse: np.ndarray, prime: int) -> tuple[np.ndarray, int]:
    """Numerators and a denominator that solve matrix @ x = target, given the inverse modulo the prime."""
    if not len(target):
        return target, 1
    # Hadamard's bound on every determinant in Cramer's rule.
    bits = sum((row @ row + value**2).bit_length() // 2 + 1 for row, value in zip(matrix, target, strict=True))
    limbs = _limbs(matrix)
    places = np.array([1 << (BITS * place) for place in range(len(limbs))], dtype=object)
    digits = []
    modulus = 1
    while modulus.bit_length() <= 2 * bits + 2:
        digit = inverse @ (target % prime).astype(np.int64) % prime
        target = (target - places @ (limbs @ digit).astype(object)) // prime
        digits.append(digit.astype(object))
        modulus *= prime
    return _as_fractions(_from_digits(digits, prime), modulus, 1 << bits)


def _limbs(matrix: np.ndarray) -> np.ndarray:
    """Matrices of machine integers, the digits of `matrix` in base 2**BITS. The last carries the sign."""
    limbs = []
    for _ in range(abs(matrix).max().bit_length() // BITS):
        limbs.append((matrix & (2**BITS - 1)).astype(np.int64))
        matrix = matrix >> BITS
    return np.array([*limbs, matrix.astype(np.int64)])


def _from_digits(digits: list[np.ndarray], base: int) -> np.ndarray:
    if len(digits) == 1:
        return digits[0]
    half = len(digits) // 2
    return _from_digits(digits[:half], base) + _from_digits(digits[half:], base) * base**half


def _as_fractions(residues: np.ndarray, modulus: int, bound: int) -> tuple[np.ndarray, int]:
    """The fractions with these residues whose numerators and shared denominator are at most `bound`."""
    numerators = np.zeros(len(residues), dtype=object)
    denominator = 1
    for index, residue in enumerate(residues):
        previous, top, earlier, bottom = modulus, residue * denominator % modulus, 0, 1
        while top > bound:
            quotient, remainder = divmod(previous, top)
            previous, top, earlier, bottom = top, remainder, bottom, earlier - quotient * bottom
        numerators *= abs(bottom)
        denominator *= abs(bottom)
        numerators[index] = top if bottom > 0 else -top
    return numerators, denominator
