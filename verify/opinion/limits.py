"""Why an attempt ends without an answer, and the counted work that bounds it on any machine alike."""

from __future__ import annotations


class Undecided(Exception):
    """The message ends the sentence "sympy is undecided: ..."."""


class Undefined(Undecided):
    """A term has no value in the case at hand."""


class TooLarge(Exception):
    """Not an `Undecided`, since leaving out one fact does not get round it."""


class Work:
    """One unit is about one product of two terms of a polynomial."""

    def __init__(self, units: int) -> None:
        self.left = units

    def charge(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise TooLarge
