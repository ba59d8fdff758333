"""Templates about sequences, series and limits. `LIM[…]` and `SUM[…]` run over k, and `NEAR[…]` over y."""

import re

_TEMPLATES = """
    show defined(LIM[<K>])
    show defined(SUM[<K>])
    show defined(NEAR[<Y>])
    show LIM[<K>] <L> 0
    show LIM[<K>] <L> <R>
    show SUM[<K>] <L> 1
    show SUM[(1/2)^k*<K>] <L> 1
    show NEAR[<Y>] <L> 0
    show NEAR[<Y>/<Y>] <L> 1
    show NEAR[<Y>] <L> x
    show defined(lim(<Y> + 1/y for y in Real -> 0))
    show defined(lim(floor(y) + <Y> for y in Real -> 0))
    show LIM[floor(-1/(k + 2))] <L> 0
    show defined(lim(f(y) + <Y> for y in Real -> 0))
    assume continuous(f) show NEAR[f(<Y>)] <L> f(0)
    assume differentiable(f) show lim((f(x + y) - f(x))/y for y in Real -> 0) = grad(f(x), x)
    assume defined(NEAR[f(y)]) show NEAR[f(y)] = lim(f(<Y>) for <N>)
    assume abs(x) < 1 show SUM[x^k] = 1/(1 - x)
    assume abs(x) < 1 show SUM[(k + 2)*x^(k + 1)] = x*(2 - x)/(1 - x)^2
    assume x > 1 show defined(SUM[1/(k + 1)^x])
    show SUM[k*x^k/factorial(k)] = x*exp(x)
    assume defined(LIM[<K1>]) show SUM[<K1> - [<K1> for k in 0..infinity][k + 1]] <L> 0
    assume defined(LIM[aa[k]]) show SUM[aa[k] - aa[k + 1]] = aa[0] - LIM[aa[k]]
    assume defined(LIM[<K1>]) and defined(LIM[<K2>]) show LIM[<K1>*<K2>] = LIM[<K1>]*LIM[<K2>]
    assume defined(LIM[<K1>]) assume LIM[<K1>] != 0 show LIM[1/<K1>] = 1/LIM[<K1>]
    assume defined(LIM[<K1>]) assume LIM[<K1>] > 0 show LIM[if <K1> > 0 then 1 else 0] = 1
    assume defined(LIM[<K1>]) assume forall k in Nat: <K1> > x show LIM[<K1>] >= x
    assume defined(LIM[aa[k]]) show LIM[sum(aa[m] for m in 0..k)/(k + 1)] = LIM[aa[2*k + 1]]
    assume defined(LIM[abs(aa[k] - x)]) assume LIM[abs(aa[k] - x)] = 0 show LIM[aa[k]] = x
    assume forall k in Nat: abs(aa[k] - x) <= <K> show LIM[aa[k]] = x
    assume forall k in Nat: 0 <= aa[k] assume forall k in Nat: aa[k + 1] <= aa[k] show defined(LIM[aa[k]])
    assume abs(x) < 1 assume forall k in Nat: aa[k + 1] = x*aa[k] + y show LIM[aa[k]] = y/(1 - x)
    assume 0 <= x < 1 assume forall k in Nat: 0 <= aa[k + 1] <= x*aa[k] + <K> show LIM[aa[k]] = 0
    assume defined(SUM[<K1>]) show LIM[<K1>] = 0
    assume defined(SUM[<K1>]) and defined(SUM[<K2>]) show SUM[<K1> + 2*<K2>] = SUM[<K1>] + 2*SUM[<K2>]
    assume defined(SUM[aa[k]]) show SUM[aa[k]] = aa[0] + SUM[aa[k + 1]]
    assume defined(SUM[aa[k]]) show defined(SUM[aa[k]*<K>])
    assume defined(SUM[abs(aa[k])]) show abs(SUM[aa[k]*(-1)^k]) <= SUM[abs(aa[k])]
    assume defined(SUM[bb[k]]) assume forall k in Nat: 0 <= aa[k] <= bb[k] show SUM[aa[k]] <= SUM[bb[k]]
    assume 0 <= x < 1 assume forall k in Nat: abs(aa[k]) <= y show SUM[x^k*aa[k]] <= y/(1 - x)
    assume 0 <= x < 1 assume forall k in Nat: abs(aa[k]) <= y show SUM[x^k*aa[k]] = aa[0] + x*SUM[x^k*aa[k + 1]]
    show [<K1> for k in 0..infinity][k] = <K1>
"""
_FORMS = {"LIM": "lim({} for k in Nat -> infinity)", "SUM": "sum({} for k in 0..infinity)", "NEAR": "lim({} for <N1>)"}
_SHORT = re.compile(r"(LIM|SUM|NEAR)\[((?:[^][]|\[[^][]*\])*)\]")


def written_out(text):
    return _SHORT.sub(lambda short: _FORMS[short[1]].format(short[2]), text)


LIMIT_LAWS = [written_out(line.strip()) for line in _TEMPLATES.strip().splitlines()]
