"""Templates of claims about matrices. Some lack an assumption, and so hold for only a few fillings."""

_LAWS = """
    show det(<M1>*<M2>) = det(<M1>)*det(<M2>)
    show det(<M1>^T) = det(<M1>)
    show det(<R1>*<M1>) = <R1>^n*det(<M1>)
    show det(-<M1>) = det(<M1>)
    show det(<M1>^k) = det(<M1>)^k
    show det(<M1> + <M2>) = det(<M2> + <M1>)
    show det(<V>*<V>^T) = 0
    show det(diag(<V1>)) = prod(<V1>[j] for j in 1..n)
    show det(eye(n) + <V1>*<V2>^T) = 1 + dot(<V1>, <V2>)
    show det(eye(n) + <M1>*<M2>) = det(eye(n) + <M2>*<M1>)
    show det(<D>) >= 0
    show invertible(<M1>) iff det(<M1>) != 0
    assume invertible(<M1>) show det(inv(<M1>))*det(<M1>) = 1
    assume invertible(<M1>*<M2>) show inv(<M1>*<M2>) = inv(<M2>)*inv(<M1>)
    assume invertible(<M1>) show inv(<M1>)^T = inv(<M1>^T)
    assume invertible(<M1>) assume invertible(<M2>) show inv(<M1>) - inv(<M2>) = inv(<M1>)*(<M2> - <M1>)*inv(<M2>)
    assume <M1>*<M2> = eye(n) show <M2>*<M1> = eye(n)
    assume <M1>^T*<M1> = eye(n) show det(<M1>)^2 = 1 and norm(<M1>*<V1>) = norm(<V1>)
    show log(det(<E1>*<E2>)) = log(det(<E1>)) + log(det(<E2>))
    assume det(A) > 0 show grad(log(det(A)), A) = inv(A)^T
    show grad(det(x*eye(n) + <M1>), x) = det(x*eye(n) + <M1>)*trace(inv(x*eye(n) + <M1>))
    show det(block([[<M1>, <M>], [0, <M2>]])) = det(<M1>)*det(<M2>)
    assume invertible(<M1>) show det(block([[<M1>, <V1>], [<V2>^T, <R1>]])) = det(<M1>)*(<R1> - <V2>^T*inv(<M1>)*<V1>)
    show block([[<M1>, <V1>], [<V2>^T, <R1>]])*concat(<V3>, 1) = concat(<M1>*<V3> + <V1>, dot(<V2>, <V3>) + <R1>)
    show block([[<M1>, <M2>], [0, <M3>]])^T = block([[<M1>^T, 0], [<M2>^T, <M3>^T]])
    show norm(concat(<V1>, <R1>, <V2>))^2 = norm(<V1>)^2 + <R1>^2 + norm(<V2>)^2
    show concat(<R1>, <V1>)[i + 1] = <V1>[i]
    assume concat(<V1>, <R1>) = concat(<R2>, <V2>) show <V1> = <V2>
    assume psd(block([[<M1>, <V1>], [<V1>^T, 1]])) show psd(<M1> - <V1>*<V1>^T)
    assume psd(<M1>) assume psd(<M2>) show psd(block([[<M1>, 0], [0, <M2>]]))
    show symmetric(<W>)
    assume symmetric(<M1>) show dot(<M1>*<V1>, <V2>) = dot(<V1>, <M1>*<V2>)
    assume symmetric(<M1>) assume symmetric(<M2>) show symmetric(<M1>*<M2>*<M1>)
    show symmetric(<W>*<W>)
    show psd(<D>)
    show pd(<D>)
    show pd(<E>)
    show psd(<D1>*<D>)
    assume psd(<M1>) show <V1>^T*<M1>*<V1> >= 0
    assume pd(<M1>) assume <V1> != 0 show <V1>^T*<M1>*<V1> > 0
    assume forall v in Real^n: v^T*<M1>*v >= 0 show psd(<M1>)
    assume psd(<M1>) show psd(<M2>^T*<M1>*<M2>)
    assume pd(<M1>) assume invertible(<M2>) show pd(<M2>^T*<M1>*<M2>)
    assume psd(<M1>) assume <R1> >= 0 show psd(<R1>*<M1> + <D>)
    assume pd(<M1>) show pd(inv(<M1>)) and det(<M1>) > 0
    assume psd(<M1>) show trace(<M1>*<D>) >= 0 and <M1>[i, i] >= 0
    assume psd(<M1> - <M2>) assume psd(<M2> - <M3>) show psd(<M1> - <M3>)
    assume psd(<M1> - <M2>) show symmetric(<M1>)
    assume psd(<M1>) assume psd(-<M1>) show <M1> = 0
    assume psd(<E1> - <E2>) show psd(inv(<E2>) - inv(<E1>))
    assume psd(<D1> - <D2>) show psd(<D1>^2 - <D2>^2)
    assume psd(<M1>) assume <V1>^T*<M1>*<V1> = 0 show <M1>*<V1> = 0
    show psd(<D> ⊙ <D>)
    show psd(diag(<V1>)) iff forall j in 1..n: <V1>[j] >= 0
    show eigmin(<W1>) <= eigmax(<W1>)
    show <V1>^T*<W1>*<V1> <= eigmax(<W1>)*norm(<V1>)^2
    show eigmin(<W1>)*norm(<V1>)^2 <= <V1>^T*<W1>*<V1>
    show eigmax(<W1> + <W2>) <= eigmax(<W1>) + eigmax(<W2>)
    assume <R1> >= 0 show eigmax(<R1>*<W1>) = <R1>*eigmax(<W1>)
    show eigmin(<W1> + <R1>*eye(n)) = eigmin(<W1>) + <R1>
    show eigmax(inv(<E1>)) = 1/eigmin(<E1>)
    show eigmax(<D1>) <= trace(<D1>)
    show eigmax(<D1>^2) = eigmax(<D1>)^2
    show psd(<W1>) iff eigmin(<W1>) >= 0
    show eigmax(<M1>) = eigmax(<M1>^T)
    show norm(<M1>*<V1>) <= opnorm(<M1>)*norm(<V1>)
    show opnorm(<M1>*<M2>) <= opnorm(<M1>)*opnorm(<M2>)
    show opnorm(<M1> + <M2>) <= opnorm(<M1>) + opnorm(<M2>)
    show opnorm(<R1>*<M1>) = abs(<R1>)*opnorm(<M1>)
    show opnorm(<M1>) <= norm(<M1>)
    show opnorm(<D1>) = eigmax(<D1>)
    show opnorm(<W1>) = eigmax(<W1>)
    show opnorm(<V1>*<V2>^T) = norm(<V1>)*norm(<V2>)
    show sqrtm(<D1>)*sqrtm(<D1>) = <D1>
    show sqrtm(<D1>^2) = <D1>
    show sqrtm(<W1>^2) = <W1>
    show norm(sqrtm(<D1>)*<V1>)^2 = <V1>^T*<D1>*<V1>
    show sqrtm(<D1>)*<D2> = <D2>*sqrtm(<D1>)
    show det(sqrtm(<D1>))^2 = det(<D1>)
    show <M1>^(k + 1) = <M1>*<M1>^k
    show (<M1>^k)^T = (<M1>^T)^k
    show (<M1>*<M2>)^k = <M1>^k*<M2>^k
    show <M1>^(m + 1) = <M1>^m*<M1>
    assume <M1>*<V1> = <R1>*<V1> show <M1>^k*<V1> = <R1>^k*<V1>
    show psd(<D>^k)
    show diag(<V1>)*<V2> = <V1> ⊙ <V2>
    show diag(diag(<V1>)) = <V1>
    show trace(<M1>) = dot(diag(<M1>), ones(n))
    show (<M1>*<M2>)[i, j] = dot(row(<M1>, i), col(<M2>, j))
    show row(<M1>, <I1>) = col(<M1>^T, <I1>)
    show dot(<M1>, <M2>) = trace(<M1>^T*<M2>)
    show trace(<M1>*<M2>*<M3>) = trace(<M3>*<M1>*<M2>)
    show trace(<W1>*<M2>*<M3>) = trace(<M2>*<W1>*<M3>)
"""

MATRIX_LAWS = [line.strip() for line in _LAWS.strip().splitlines()]
