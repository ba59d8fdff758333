"""Templates of claims and proofs that are true for most fillings of their holes.

Many fail for a few: where a term mentions a bound name, or is negative, or a range is empty. Those are the claims that
a faulty kernel would prove.
"""

import re

from verify.language.theory.laws import laws

_LAWS = """
    show <R1> = <R1>
    show <P1> or not <P1>
    show <P1> and <P2> implies <P1>
    assume <P1> or <P2> assume not <P1> show <P2>
    assume <P1> implies <P2> assume <P1> show <P2>
    assume <P1> show <P1> or <P>
    show (<R1> + <R2>)^2 = <R1>^2 + 2*<R1>*<R2> + <R2>^2
    show <R1>^2 + <R2>^2 >= 2*<R1>*<R2>
    assume <R1> >= 0 assume <R2> > 0 show <R1>*<R2> >= 0
    assume <R1> > 0 assume <R2> > 0 show <R1>*<R2> > 0
    assume <R1> <= <R2> show <U1>*<R1> <= <U1>*<R2>
    assume <R1> != 0 show <R2>/<R1>*<R1> = <R2>
    assume <R1> != 0 assume <R2> != 0 show 1/<R1> + 1/<R2> = (<R1> + <R2>)/(<R1>*<R2>)
    assume <R1> = <R2> show <F1>(<R1>) = <F1>(<R2>)
    assume <V1> = <V2> show <G1>(<V1>) = <G1>(<V2>)
    assume <V1> = <V2> assume <V1> in <C1> show <V2> in <C1>
    assume x = <R1> show (fun x in Real: <R2>)(<R1>) = <R2>
    assume x = <R1> show (fun x in Real: sum(<R2> for i in 1..n))(<R1>) = sum(<R2> for i in 1..n)
    show (fun x in Real: sum(x*u[i] for i in 1..n))(<R1>) = <R1>*sum(u[j] for j in 1..n)
    assume <Z1> > <Z2> show <Z1> >= <Z2> + 1
    assume 2*<Z1> >= 1 show <Z1> >= 1
    assume <Z1> >= 1 show 2*<Z1> >= 1
    assume <Z1> <= 1 show <Z1> <= 3/2
    show 2*<Z1> >= 2*<Z2> + 1 iff <Z1> > <Z2>
    assume <Z1> < 3/2 show <Z1> <= 1
    show abs(<R1>*<R2>) = abs(<R1>)*abs(<R2>)
    show abs(<R1> + <R2>) <= abs(<R1>) + abs(<R2>)
    show abs(<R1>) >= <R1>
    show abs(-2*<R1>) = 2*abs(<R1>)
    show max(<R1>, <R2>) + min(<R1>, <R2>) = <R1> + <R2>
    show max(<R1>, <R>) >= <R1>
    assume y in <S1> assume defined(sup(<F1>(x) for x in <S1>)) show sup(<F1>(x) for x in <S1>) >= <F1>(y)
    show max(<R1> + <R2> for x in {y, 1}) <= max(<R1> for x in {y, 1}) + max(<R2> for x in {y, 1})
    show max(s*<R1> for s in {-1, 1}) = abs(<R1>)
    show inf(<R1> for u in {v, <V1>}) = -sup(-<R1> for u in {v, <V1>})
    assume u in argmin(<G1>(v) for v in <C1>) show min(<G1>(v) for v in <C1>) = <G1>(u)
    assume i in argmax(<R1> for i in 1..n) show <R1> >= max(<R1> for i in 1..n)
    show <V1> in argmin(norm(u - <V1>)^2 for u in Real^n)
    show argmin(<U1>*(x - <R1>)^2 for x in Real) = {<R1>}
    assume defined(<R1>/<R2>) show <R2> != 0
    assume not defined(sqrt(<R1>)) assume defined(<R1>) show <R1> < 0
    show abs(dot(<V1>, <V2>)) <= norm(<V1>, 1)*norm(<V2>, infinity)
    show norm(<V1>, infinity) <= norm(<V1>) and norm(<V1>) <= norm(<V1>, 1)
    show sqrt(<R1>^2) = abs(<R1>)
    assume <R1> >= 0 show sqrt(<R1>)^2 = <R1>
    show sqrt(<U1>*<U2>) = sqrt(<U1>)*sqrt(<U2>)
    show <R1> < 0 or sqrt(<R1>) >= 0
    assume <R1> >= 0 show <R1> >= 0 and sqrt(<R1>) >= 0
    assume <R1> > 0 show <R1> > 0 and log(<R1>) < <R1>
    assume <R1> != 0 show <R1> != 0 and 1/<R1> != 0
    assume <R1> >= 0 show (if <R1> >= 0 then sqrt(<R1>) else -1) >= 0
    show exp(<R1> + <R2>) = exp(<R1>)*exp(<R2>)
    show exp(<R1>) >= 1 + <R1>
    assume <R1> >= 0 show exp(<R1>) >= 1 + <R1> + <R1>^2/2
    assume <R1> < <R2> show exp(<R1>) < exp(<R2>)
    show log(exp(<R1>)) = <R1>
    assume <R1> > 0 show exp(log(<R1>)) = <R1>
    assume <R1> > 0 show log(<R1>) <= <R1> - 1
    show log(<U1>*<U2>) = log(<U1>) + log(<U2>)
    show <U1>^(<R1> + <R2>) = <U1>^<R1>*<U1>^<R2>
    show <R1>^(k + 1) = <R1>*<R1>^k
    assume <R1> > 0 show <R1>^<Z> > 0
    assume <P1> show (if <P1> then <R1> else <R>) = <R1>
    show (if <P1> then <R1> else <R2>) = (if not <P1> then <R2> else <R1>)
    show dot(<V1>, <V2>) = dot(<V2>, <V1>)
    show norm(<V1> + <V2>)^2 = norm(<V1>)^2 + 2*dot(<V1>, <V2>) + norm(<V2>)^2
    show norm(<R1>*<V1>) = abs(<R1>)*norm(<V1>)
    show dot(<V1>, <V2>) <= norm(<V1>)*norm(<V2>)
    show norm(<V1> + <V2>) <= norm(<V1>) + norm(<V2>)
    assume norm(<V1>) = 0 show <V1> = 0
    show <V1>[i]^2 <= norm(<V1>)^2
    show (<M1>*<M2>)^T = <M2>^T*<M1>^T
    show trace(<M1>*<M2>) = trace(<M2>*<M1>)
    show dot(<M1>*<V1>, <V2>) = dot(<V1>, <M1>^T*<V2>)
    show eye(n)*<V1> = <V1>
    assume invertible(<M1>) show inv(<M1>)*(<M1>*<V1>) = <V1>
    assume invertible(<M1>) assume <M1>*<V1> = 0 show <V1> = 0
    show sum(<R1> + <R2> for i in 1..n) = sum(<R1> for i in 1..n) + sum(<R2> for i in 1..n)
    show sum(<R1>*<R2> for i in 1..n) = <R1>*sum(<R2> for i in 1..n)
    show sum(<R1>*<R2> for i, j in 1..n) = sum(<R1> for i in 1..n)*sum(<R2> for j in 1..n)
    show sum(sum(<R1> for i in 1..n) for j in 1..n) = sum(sum(<R1> for j in 1..n) for i in 1..n)
    show sum(sum(<R1> for j in 1..i) for i in 1..n) = sum(sum(<R1> for i in j..n) for j in 1..n)
    assume <Z1> <= <Z2> show sum(x for m in <Z1>..<Z2>) = (<Z2> - <Z1> + 1)*x
    assume <Z1> > <Z2> show sum(<R> for m in <Z1>..<Z2>) = 0
    assume <Z1> > <Z2> show prod(<R> for m in <Z1>..<Z2>) = 1
    assume 1 <= <Z1> <= k show sum(f(m) for m in 1..k if m = <Z1>) = f(<Z1>)
    assume 1 <= m <= n show sum(x for i in 1..n if i = m) = x
    show sum(<R1> for i in 1..n if i = j) = sum(<R1> for i in j..j)
    show sum(<R1> for i in 1..n if <P1>) + sum(<R1> for i in 1..n if not <P1>) = sum(<R1> for i in 1..n)
    assume m >= 0 show sum(f(k) for k in 1..m + 1) = sum(f(k) for k in 1..m) + f(m + 1)
    assume 0 <= <Z1> <= k show sum(<R1> for m in 1..k) = sum(<R1> for m in 1..<Z1>) + sum(<R1> for m in <Z1> + 1..k)
    show sum(<F1>(m + 1) - <F1>(m) for m in 0..k) = <F1>(k + 1) - <F1>(0)
    show sum(<F1>(m + 1) for m in 0..k) = sum(<F1>(m) for m in 1..k + 1)
    show sum(u[n + 1 - i] for i in 1..n) = sum(u[i] for i in 1..n)
    show prod(<F1>(m) for m in 1..k + 1) = prod(<F1>(m) for m in 1..k)*<F1>(k + 1)
    show prod(<U> for m in <Z>..<Z>) > 0
    show log(prod(<U1> for i in 1..n)) = sum(log(<U1>) for i in 1..n)
    show sum(<R>^2 for m in <Z>..<Z>) >= 0
    assume <Z1> <= <Z2> show sum(<U> for m in <Z1>..<Z2>) > 0
    assume forall i in 1..n: <R1> >= 0 show sum(<R1> for i in 1..n) >= <R1>
    assume <R1> >= 0 show sum(<R1> for i in 1..n) >= 0
    assume forall i in 1..n: <R1> <= <R2> show sum(<R1> for i in 1..n) <= sum(<R2> for i in 1..n)
    assume forall i in 1..n: <R1> = <R2> show prod(<R1> for i in 1..n) = prod(<R2> for i in 1..n)
    show max(<R1> for i in 1..n) >= <R1>
    assume <P1> show min(<R1> for i in 1..n if <P1>) <= <R1>
    show exists i in 1..n: <R1> = max(<R1> for i in 1..n)
    assume forall i in 1..n: <P1> show <P1>
    assume forall m in <Z1>..<Z2>: <P1> assume <Z1> <= m <= <Z2> show <P1>
    assume <Z1> <= <Z2> assume forall m in <Z1>..<Z2>: x > 0 show x > 0
    assume <P1> show exists x in Real: <P1>
    show (forall x in Real: <P1>) iff not (exists x in Real: not <P1>)
    assume exists y in Real: forall x in Real: <P1> show forall x in Real: exists y in Real: <P1>
    assume <R1> in <S1> assume <S1> subset <S2> show <R1> in <S2>
    show x in {x in Real | <P1>} iff <P1>
    assume x in {m in Int | m > 0} show x >= 1
    assume <R1> in {<R2>, <R3>} show (<R1> - <R2>)*(<R1> - <R3>) = 0
    show grad(<R1> + <R2>, x) = grad(<R1>, x) + grad(<R2>, x)
    show grad(<R1>*<R2>, x) = <R1>*grad(<R2>, x) + grad(<R1>, x)*<R2>
    show grad(<R1>*x, x) = <R1>
    show grad(dot(<V1>, u), u) = <V1>
    show grad(<R1>^3, x) = 3*<R1>^2*grad(<R1>, x)
    show grad(exp(<R1>*x), x) = <R1>*exp(<R1>*x)
    show grad(log(<U1>), x) = grad(<U1>, x)/<U1>
    assume x > 0 show grad(sqrt(x), x) = 1/(2*sqrt(x))
    assume x != 0 show grad(<R1>/x, x) = -<R1>/x^2
    assume x > <R1> show grad(abs(x - <R1>), x) = 1
    assume x > <R1> show grad(max(x, <R1>), x) = 1
    assume <P1> show grad(if <P1> then x else <R>, x) = 1
    assume x > 0 show grad(if x >= 0 then x else 0, x) = 1
    assume u != 0 show grad(norm(u), u) = u/norm(u)
    show grad(norm(<M1>*u - <V1>)^2, u) = 2*<M1>^T*(<M1>*u - <V1>)
    show grad(trace(A*<M1>), A) = <M1>^T
    show grad(sum(<R1>*u[i] for i in 1..n), u[i]) = <R1>
    assume differentiable(f) show grad(f(2*x), x) = 2*(fun y in Real: grad(f(y), y))(2*x)
    let z = <R1> show grad(z^2, x) = 2*z*grad(<R1>, x)
    let z = <R1> show grad(z*<R2>, z) = <R2>
    let z = <R1> show grad(grad(z^2, x), z) = 2*grad(<R1>, x)
    show slope(<R1>, <R2>) = 2*<R1>*<R2>
    show continuous(fun x in Real: <R>)
    show differentiable(fun u in Real^n: <R>)
    show exists x in Real: 0 <= x <= 1 and forall y in Real: 0 <= y <= 1 implies <F1>(x) <= <F1>(y)
    show exists x in Real: 0 <= x and x <= 1 and forall y in Real: 0 <= y and y <= 1 implies x <= y
"""

# `||` parts a lemma, which is named `first`, from the claim that cites it.
_PROOFS = """
    assume forall x in Real: <P1> show forall x in Real: <P1> or <P> proof fix x in Real have <P1> qed

    assume <P1> show forall x in Real: <P1> proof fix x in Real qed

    show forall i in 1..n: <P1> and <P2> implies <P2> proof fix i assume <P1> assume <P2> qed

    assume exists x in Real: <P1> show exists x in Real: <P1> or <P>
    proof obtain x in Real such that <P1> take x = x qed

    assume exists y in Real: <P1> show <P1> proof obtain y in Real such that <P1> qed

    show exists y in Real: y > <R1> proof take y = <R1> + 1 qed

    assume 1 <= <Z1> <= k show exists m in 1..k: m >= <Z1> proof take m = <Z1> qed

    show exists v in Real^n: dot(v, <V1>) >= 0 proof take v = <V1> qed

    show abs(<R1>) >= <R1> proof case <R1> >= 0 proof qed case <R1> < 0 proof qed qed

    assume <R1> != 0 show <R1>^2 > 0 proof case <R1> > 0 proof qed case <R1> < 0 proof qed qed

    assume <P1> or <P2> show <P2> or <P1> proof case <P1> proof qed case <P2> proof qed qed

    assume <P1> implies <P2> assume not <P2> show not <P1> proof suppose <P1> have <P2> contradiction qed

    assume h: <R1> > <R2> show <R1> != <R2> proof suppose <R1> = <R2> contradiction by only h qed

    assume h: <R1> <= <R2> assume <R2> < <R3> show <R1> < <R3> + 1
    proof calc <R1> <= <R2> by only h < <R3> < <R3> + 1 qed

    show norm(<V1> - <V2>)^2 >= -2*dot(<V1>, <V2>) proof let z = <V1> - <V2>
    calc norm(z)^2 = norm(<V1>)^2 - 2*dot(<V1>, <V2>) + norm(<V2>)^2 >= -2*dot(<V1>, <V2>) qed

    show <P1> implies <P1> or <P2> proof have h: <P1> implies <P1> proof assume <P1> qed assume <P1> qed

    show sum(m for m in 1..k) = k*(k + 1)/2 proof induct k base proof qed step h: proof qed qed

    show sum(<R1> for m in 1..k) = k*<R1> proof induct k base proof qed step proof qed qed

    assume <R1> >= 1 show <R1>^k >= 1 proof induct k base proof qed step h: proof have <R1>^k >= 1 by h qed qed

    show k >= 0 and k^2 >= k proof induct k base proof qed step proof qed qed

    assume f(0) = <R1> assume h: forall k in Nat: f(k + 1) >= f(k) show f(k) >= <R1>
    proof induct k base proof qed step proof have f(k + 1) >= f(k) by h(k) qed qed

    show sum(1 for i in 1..n) >= 1 proof induct n base proof qed step proof qed qed

    assume <P1> show <P1> or <P2> || assume <P1> show <P1> or <P2> proof have <P1> or <P2> by first qed

    assume x >= 0 show x^3 >= 0 || assume <R1> >= 0 show <R1>^3 >= 0 proof have <R1>^3 >= 0 by first(<R1>) qed

    show grad(x*y, x) = y || show grad(x*<R1>, x) = <R1> proof have grad(x*<R1>, x) = <R1> by first(x, <R1>) qed

    show <R1> <L1> <R2> || show <R1> <L1> <R2> proof have <R1> <L1> <R2> by first qed

    assume <R1> <= 0 <= <R2> show exists x in Real: 0 <= x <= 1 and (1 - x)*<R1> + x*<R2> = 0
    proof let z = fun x in Real: (1 - x)*<R1> + x*<R2>
    obtain x in Real such that 0 <= x <= 1 and z(x) = 0 by intermediate_value(z, 0, 1, 0) take x = x qed

    show exp(<R1>) >= exp(<R2>)*(1 + <R1> - <R2>)
    proof have exp(<R1>) >= exp(<R2>)*(1 + <R1> - <R2>) by exp_tangent(<R1>, <R2>) qed
"""


def _as_template(law):
    """A theory's law about numbers, with a hole for each variable."""
    text = " ".join(re.sub(r"given .*", "", law.text.partition(f" {law.name}\n")[2]).split())
    for place, symbol in enumerate(law.variables, 1):
        text = re.sub(rf"\b{symbol.name}\b", f"<{'Z' if symbol.type.integer else 'R'}{place}>", text)
    return text


LAWS = [line.strip() for line in _LAWS.strip().splitlines()]
LAWS += [_as_template(law) for law in laws().values() if law.tags - {"hint", "consequence"}]
PROOFS = [" ".join(paragraph.split()) for paragraph in _PROOFS.split("\n\n")]
