"""Templates about integrals and unknown densities."""

_TEMPLATES = """
    show integral(<R1>*z^2 + <R2> for z from 0 to y) = <R1>*y^3/3 + <R2>*y
    show integral(<R1> for x from y to 1) = -integral(<R1> for x from 1 to y)
    show integral(exp(-<U1>*z) for z from 0 to infinity) = 1/<U1>
    assume y >= 0 show integral(<R>^2 for x from 0 to y) >= 0
    assume x > 1 show integral(z^(-x) for z from 1 to infinity) = 1/(x - 1)
    show integral(z*exp(-<U>*z^2) for z in Real) = 0
    given p in Density(a in 1..2, b in 1..2) show p(a | b)*p(b) = p(b | a)*p(a)
    given p in Density(a in 1..2, b in 1..2) show E(<R1>*p(a | b) for b ~ p(b)) = <R1>*p(a)
    given p, q in Density(a in 1..2, b in 1..2) show KL(q(a | b), p(a)) >= 0 and entropy(p(a)) >= 0
"""

INTEGRAL_LAWS = [line.strip() for line in _TEMPLATES.strip().splitlines()]
