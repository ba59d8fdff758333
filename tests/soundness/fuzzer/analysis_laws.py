"""Templates about integrals, limits, series and unknown densities."""

_TEMPLATES = """
    show integral(<R1>*z^2 + <R2> for z from 0 to y) = <R1>*y^3/3 + <R2>*y
    show integral(<R1> for x from y to 1) = -integral(<R1> for x from 1 to y)
    show integral(exp(-<U1>*z) for z from 0 to infinity) = 1/<U1>
    assume y >= 0 show integral(<R>^2 for x from 0 to y) >= 0
    assume x > 1 show integral(z^(-x) for z from 1 to infinity) = 1/(x - 1)
    show integral(z*exp(-<U>*z^2) for z in Real) = 0
    assume abs(x) < 1 show sum(<R1>*x^t for t in 0..infinity) = <R1>/(1 - x)
    show lim(<R1> + <R>/(t + 1) for t in Nat -> infinity) = <R1>
    show lim(abs(z)/z for z in Real -> 0 if z > 0) = 1
    show lim(<R1> for x in Real -> y) = (fun x in Real: <R1>)(y)
    given a[0..infinity] in Real assume lim(a[t] for t in Nat -> infinity) = <R1> \
        show lim(a[t + 1]*<R2> for t in Nat -> infinity) = <R1>*<R2>
    given p in Density(a in 1..2, b in 1..2) show p(a | b)*p(b) = p(b | a)*p(a)
    given p in Density(a in 1..2, b in 1..2) show E(<R1>*p(a | b) for b ~ p(b)) = <R1>*p(a)
    given p, q in Density(a in 1..2, b in 1..2) show KL(q(a | b), p(a)) >= 0 and entropy(p(a)) >= 0
"""

ANALYSIS_LAWS = [line.strip() for line in _TEMPLATES.strip().splitlines()]
