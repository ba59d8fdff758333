"""Templates about functions of each entry, matrices of derivatives, pieces that meet, and the mean value theorem."""

_TEMPLATES = """
    show tanh(<V1>)[i] = tanh(<V1>[i])
    show <F1>(<M1>)[i, j] = <F1>(<M1>[i, j])
    show exp(log(exp(<V1>))) = exp(<V1>)
    show dot(sqrt(<V1>), sqrt(<V1>)) = dot(<V1>, ones(n))
    show cube(<M1>)^T = cube(<M1>^T)
    show root(<V1>)[i] >= 0
    show softmax(<V1> + <R>*ones(n)) = softmax(<V1>)
    show 0 < softmax(<V>)[<I>] <= 1
    show jacobian(<V1>, u)[i, j] = grad(<V1>[i], u[j])
    show jacobian(<M1>*u + <V>, u) = <M1>
    show jacobian(<M1>*<V1>, u) = <M1>*jacobian(<V1>, u)
    show jacobian(sigmoid(<V1>), u) = diag(sigmoid(<V1>) - sigmoid(<V1>) ⊙ sigmoid(<V1>))*jacobian(<V1>, u)
    show hessian(<R1>, u)^T = hessian(<R1>, u)
    show hessian(u^T*<M1>*u + <R>, u) = <M1> + <M1>^T
    show grad(norm(<M1>*A - <M2>)^2, A) = 2*<M1>^T*(<M1>*A - <M2>)
    let z = <V1> show jacobian(z ⊙ z, z) = 2*diag(z)
    assume differentiable(g) and differentiable(fun v in Real^n: grad(g(v), v)) show symmetric(hessian(g(<V>), u))
    assume differentiable(f) show grad(dot(v, f(<M1>*u)), u) = <M1>^T*(v ⊙ (fun y in Real: grad(f(y), y))(<M1>*u))
    show grad(max(0, x - <R1>)^2, x) = 2*max(0, x - <R1>)
    show grad(max(0, <R1>)^2, x) = 2*max(0, <R1>)*grad(<R1>, x)
    show grad((x - <R1>)*abs(<R1> - x), x) = 2*abs(x - <R1>)
    show grad(abs(<R1>)^3, x) = 3*<R1>*abs(<R1>)*grad(<R1>, x)
    show grad(abs(x - <R1>)*<R2>, x) = sign(x - <R1>)*<R2>
    assume x = 0 show grad(abs(x)*x*<R> + abs(x)*<R>, x) = 0
    assume x = y show grad(abs(x - y)*(<R1> - (fun x in Real: <R1>)(y)), x) = 0
    show grad(if x > <R1> then (x - <R1>)^2 else 0, x) = 2*max(x - <R1>, 0)
    assume x = 0 show grad(if x >= 0 then x*<R1> else x*<R1> + x^2*<R>, x) = <R1>
    assume x = 0 show grad(if x = 0 then 0 else x^2*<R>, x) = 0
    assume x = 0 show grad(if <P> then x^2 else x^3, x) = 0
    show grad(if x >= 1 then log(x) else x - 1, x) = 1/max(x, 1)
    show grad(if y > 0 then <R1> else x, x) = if y > 0 then grad(<R1>, x) else 1
    show grad(sum(max(0, u[i] - <R1>)^2 for i in 1..n), u) = [2*max(0, u[i] - <R1>) for i in 1..n]
    show grad(norm(u - <V1>)^3, u) = 3*norm(u - <V1>)*(u - <V1>)
    assume u = 0 show grad(norm(<M>*u)*<R>*u[i], u) = 0
    show hessian(abs(x - <R1>)^3, x) = 6*abs(x - <R1>)
    show differentiable(fun x in Real: abs(x - <R1>)*(x - <R1>)*<R>)
    assume x >= 0 show log(1 + <U1>*x) >= <U1>*x - (<U1>*x)^2/2
    assume x > <R1> show log(1 + x - <R1>) > 2*(x - <R1>)/(2 + x - <R1>)
    assume 0 <= x <= 1 show exp(x) <= 1 + 2*x
    assume x > 0 show arctan(x) + arctan(1/x) = 2*arctan(1)
    assume x < y show exp(y) + <R1> > exp(x) + (y - x)*exp(x) + <R1>
    assume x >= 0 show x - 1/(x - <R1>) - exp(-x) >= 1/<R1> - 1
    assume differentiable(f) and forall y in Real: grad(f(y), y) >= <R1> assume x >= 0 show f(x) - f(0) >= <R1>*x
    assume differentiable(<F1>) assume x < y \
        show exists z in Real: x < z < y and <F1>(y) - <F1>(x) = grad(<F1>(z), z)*(y - x)
    assume differentiable(<G1>) and forall v in Real^n: <G1>(u) <= <G1>(v) \
        show (fun v in Real^n: grad(<G1>(v), v))(u) = 0
    assume differentiable(f) and forall y in Real: f(y) >= f(x) + <R1>*(y - x) show grad(f(x), x) = <R1>
    assume differentiable(f) and forall y in Real: 0 <= y <= 1 implies f(x + y) >= f(x) show grad(f(x), x) >= 0
    assume differentiable(f) and forall x, y in Real: abs(grad(f(x), x) - grad(f(y), y)) <= <U1>*abs(x - y) \
        show f(y) <= f(x) + grad(f(x), x)*(y - x) + <U1>/2*(y - x)^2
"""

DERIVATIVE_LAWS = [line.strip() for line in _TEMPLATES.strip().splitlines()]
