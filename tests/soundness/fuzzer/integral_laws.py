"""Templates about integrals and densities. A hole may hold the variable of integration, which makes many false."""

from tests.soundness.fuzzer.grammar import choices

_TEMPLATES = """
    show integral(<R1> for x from <R2> to <R3>) = -integral(<R1> for x from <R3> to <R2>)
    show integral(<R1> for x from <R2> to <R3>) = <R1>*(<R3> - <R2>)
    show integral(<R1>*x + <R2> for x from 0 to y) = <R1>*y^2/2 + <R2>*y
    show integral(grad(<R1>, x) for x from <R2> to <R3>) = (fun x in Real: <R1>)(<R3>) - (fun x in Real: <R1>)(<R2>)
    show integral(<R1> for x from 0 to 2) = integral(<R1> for x from 0 to y) + integral(<R1> for x from y to 2)
    show integral(<R1>^2 for x from <R2> to <R3>) >= 0
    assume <R2> <= <R3> show abs(integral(<R1> for x from <R2> to <R3>)) <= integral(abs(<R1>) for x from <R2> to <R3>)
    show integral(<R1> for x from 0 to 1)^2 <= integral(<R1>^2 for x from 0 to 1)
    show exp(integral(<R1> for x from 0 to 1)) <= integral(exp(<R1>) for x from 0 to 1)
    show integral(abs(x - <R1>) for x from -1 to 1) >= 1
    show integral(indicator(x <L> <R1>) for x from 0 to 1) = min(max(<R1>, 0), 1)
    show integral(if x <L> <R1> then <R2> else <R3> for x from <R1> - 1 to <R1> + 1) = <R2> + <R3>
    assume <R1> > 0 show integral(1/x for x from 1 to <R1>) = log(<R1>)
    assume <R1>*<R2> > 0 show integral(1/x^2 for x from <R1> to <R2>) = 1/<R1> - 1/<R2>
    assume <R1> >= 0 show integral(1/sqrt(x) for x from 0 to <R1>) = 2*sqrt(<R1>)
    assume y > -1 show integral(x^y for x from 0 to 1) = 1/(y + 1)
    assume y > 1 show integral(1/x^y for x from 1 to infinity) = 1/(y - 1)
    show integral(x^<Z1> for x from 1 to 2)*(<Z1> + 1) = 2^(<Z1> + 1) - 1
    assume <R1> > 0 show integral(exp(-<R1>*x) for x from <R2> to infinity) = exp(-<R1>*<R2>)/<R1>
    assume <R1> > 0 show integral(x^k*exp(-<R1>*x) for x from 0 to infinity) = factorial(k)/<R1>^(k + 1)
    assume y > 0 show integral(x^(y - 1)*exp(-x) for x from 0 to infinity) = Gamma(y)
    show integral(x^k*(1 - x) for x from 0 to 1) = 1/((k + 1)*(k + 2))
    assume <R1> > 0 show integral(exp(-<R1>*(x - <R2>)^2) for x in Real) = sqrt(pi/<R1>)
    show integral(x*exp(-(x - <R1>)^2) for x in Real) = <R1>*sqrt(pi)
    assume <R1> > 0 show integral(exp(-<R1>*abs(x - <R2>)) for x in Real) = 2/<R1>
    assume <R1> > 0 show integral(<R1>/(x^2 + <R1>^2) for x in Real) = pi
    show defined(integral(<R> for x from <R> to <R>))
    show defined(integral(<R1>*exp(-x^2) for x in Real))
    show defined(integral(sin(x)/x^2 for x from <U> to infinity))
    show defined(integral(<R>/(1 + x^2) for x from -infinity to <R>))
    show integral(exp(-norm(u - <V1>)^2) for u in Real^n) = pi^(n/2)
    assume pd(A) show integral(exp(-u^T*A*u/2) for u in Real^n) = sqrt((2*pi)^n/det(A))
    show grad(integral(<R1> for y from <R2> to x), x) = (fun y in Real: <R1>)(x)
    show grad(integral(<R1> for y from 0 to 1), x) = integral(grad(<R1>, x) for y from 0 to 1)
    show continuous(fun x in Real: integral(<R> for y from <R> to <R>))
    show integral(integral(<R1> for x from 0 to 1) for y from 0 to 2) \
        = integral(integral(<R1> for y from 0 to 2) for x from 0 to 1)
    show integral(sum(<R1> for i in 1..n) for x from 0 to 1) = sum(integral(<R1> for x from 0 to 1) for i in 1..n)
    show integral(f(x + <R1>) for x from 0 to 1) = integral(f(x) for x from <R1> to <R1> + 1)
    assume <R1> > 0 show <R1>*integral(f(<R1>*x) for x from 0 to infinity) = integral(f(x) for x from 0 to infinity)
    assume continuous(f) show integral(2*x*f(x^2) for x from <R1> to y) = integral(f(x) for x from <R1>^2 to y^2)
    assume differentiable(f) show integral(x*grad(f(x), x) + f(x) for x from <R1> to y) = y*f(y) - <R1>*f(<R1>)
    assume forall x in Real: f(-x) = -f(x) show integral(f(x) for x from -y to y) = 0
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

_FACTORS = """
    1; x; x^2; (x - y); (1 - x); 1/x; 1/(x + y); 1/(1 + x^2); 1/(x^2 - 1); sqrt(x); 1/sqrt(x); sqrt(1 - x^2); x^y; x^k
    exp(-x); exp(y*x); exp(-x^2); exp(-(x - y)^2/2); exp(-abs(x)); exp(-1/x); log(x); log(1 + x); log(abs(x))
    sin(x); cos(y*x); tan(x); arctan(x); sigmoid(x); tanh(x); abs(x - y); max(x, 0); indicator(x <= y); floor(x)
    (if x^2 < 2 then 1 else x); sign(x); 1/(1 + exp(x)); min(1, 1/x^2)
"""
FACTORS = choices(_FACTORS)
ENDS = [("0", "1"), ("0", "infinity"), ("-infinity", "infinity"), ("-1", "1"), ("1", "infinity"), ("y", "2")]
ENDS += [("0", "y"), ("-infinity", "y"), ("1", "0"), ("infinity", "y"), ("0", "pi"), ("1/2", "3")]


def any_body(pick):
    product = "*".join(f"({pick(FACTORS)})" for _ in range(pick([1, 2, 2, 3])))
    return pick([product, product, product, f"{product} - {pick(FACTORS)}"])


def any_integral(pick):
    """Of known functions, in y and k."""
    return "integral({} for x from {} to {})".format(any_body(pick), *pick(ENDS))
