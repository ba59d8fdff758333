"""Templates about random variables: the laws of expectation, conditioning and independence, and what tempts."""

_TEMPLATES = """
    show E(<R1>*<X1> + <X2>) = <R1>*E(<X1>) + E(<X2>)
    show E(sum(<X1> for i in 1..n)) = sum(E(<X1>) for i in 1..n)
    show E(<M1>*<A1>) = <M1>*E(<A1>)
    show Var(<X1> + <X2>) = Var(<X1>) + 2*Cov(<X1>, <X2>) + Var(<X2>)
    show Var(<X1>) = E((<X1> - E(<X1>))^2)
    show Var(<X1> | <J1>) >= 0
    show Cov(<M1>*<A1>) = <M1>*Cov(<A1>)*<M1>^T
    show Cov(<A1>, <A2>)^T = Cov(<A2>, <A1>)
    show trace(Cov(<A1>)) = E(norm(<A1>)^2) - norm(E(<A1>))^2
    assume <X1> <= <X2> show E(<X1>) <= E(<X2>)
    assume <X1> < <X2> show E(<X1>) < E(<X2>)
    assume <X1> <= <X2> show E(<X1> | <J1>) <= E(<X2> | <J1>)
    assume E(<X1>^2) = 0 show <X1> = 0
    assume Var(<X1>) = 0 show <X1> = E(<X1>)
    show abs(E(<X1>)) <= E(abs(<X1>))
    show norm(E(<A1>)) <= E(norm(<A1>))
    show exp(E(<X1>)) <= E(exp(<X1>))
    assume <X1> > 0 show E(log(<X1>)) <= log(E(<X1>))
    show E(<X1>*<X2>)^2 <= E(<X1>^2)*E(<X2>^2)
    show E(<X1> | <J1>)^2 <= E(<X1>^2 | <J1>)
    assume <X1> >= 0 assume x > 0 show Pr(<X1> >= x) <= E(<X1>)/x
    assume x > 0 show Pr(abs(<X1> - E(<X1>)) >= x) <= Var(<X1>)/x^2
    assume y >= 0 show Pr(<X1> >= x) <= exp(-y*x)*E(exp(y*<X1>))
    show Pr(<B1> or <B2>) = Pr(<B1>) + Pr(<B2>) - Pr(<B1> and <B2>)
    show Pr(exists i in 1..n: <B1>) <= sum(Pr(<B1>) for i in 1..n)
    show 0 <= Pr(<B1> | <J1>) <= 1
    assume Pr(<B2>) > 0 show Pr(<B1> | <B2>)*Pr(<B2>) = Pr(<B1> and <B2>)
    assume 0 < Pr(<B1>) < 1 show E(<X1>) = E(<X1> | <B1>)*Pr(<B1>) + E(<X1> | not <B1>)*Pr(not <B1>)
    assume surely(<B1> implies <B2>) show Pr(<B1>) <= Pr(<B2>)
    assume surely(<B1>) or surely(<B2>) show surely(<B1> or <B2>)
    assume surely(forall x in Real: <B1>) show forall x in Real: surely(<B1>)
    assume Pr(<B1>) = 1 show surely(<B1>)
    show E(E(<X1> | <J1>)) = E(<X1>)
    show E(E(<X1> | <J1>, <J2>) | <J1>) = E(<X1> | <J1>)
    show E(E(<X1> | <J1>) | <J>) = E(<X1> | <J1>)
    show E(f(<X2>)*<X1> | <X2>, <J1>) = f(<X2>)*E(<X1> | <X2>, <J1>)
    show E(H[<I>]*<X1> | H[1..i]) = H[<I>]*E(<X1> | H[1..i])
    show E(H[N] | H, N) = H[N]
    show E(<X1> | <J1>) = <X1>
    show Var(<X1>) = E(Var(<X1> | <J1>)) + Var(E(<X1> | <J1>))
    assume E(<A1> | <A2>) = 0 show E(dot(<A1>, <A2>)) = 0
    assume independent(<X1>, <X2>) show E(f(<X1>)*<X2>) = E(f(<X1>))*E(<X2>)
    assume independent(X, Y) show E(<X1>*<X2>) = E(<X1>)*E(<X2>)
    assume independent(<X1>, <J1>) show E(<X1> | <J1>) = E(<X1>)
    assume independent(X, Y, Z) show Var(X*Y + Z) = Var(X*Y) + Var(Z)
    assume independent(X, Y) and independent(X, Z) and independent(Y, Z) show E(X*Y*<X1>) = E(X)*E(Y*<X1>)
    assume independent(<X1>, <X2> | <J1>) show E(<X1>*<X2> | <J1>) = E(<X1> | <J1>)*E(<X2> | <J1>)
    assume independent(<X1>, <X2>) show Pr(<X1> > x and <X2> > y) = Pr(<X1> > x)*Pr(<X2> > y)
    assume independent(H) assume i != j show Cov(H[i], H[j]) = 0
    assume independent(H) show Var(sum(u[i]*H[i] for i in 1..n)) = sum(u[i]^2*Var(H[i]) for i in 1..n)
    assume independent(H) show E(prod(f(H[i]) for i in 1..n)) = prod(E(f(H[i])) for i in 1..n)
    assume iid(H) show E(f(H[<I>])) = E(f(H[1]))
    assume iid(H) show E(H[i]*<X1>) = E(H[j]*<X1>)
    assume iid(H) and independent(H, N) show E(H[N]) = E(H[1])
    assume iid(H, W) show E(H[i]*W[i]) = E(H[j]*W[j])
    assume defined(E(<X1>^2)) show defined(E(<X1>))
    assume defined(E(<X1>)) and defined(E(<X2>)) show defined(E(<X1> + <X2>))
    assume defined(Var(<X1>)) and defined(Var(<X2>)) show defined(E(<X1>*<X2>))
    assume abs(<X1>) <= abs(<X2>) assume defined(E(<X2>)) show defined(E(<X1>))
    assume defined(E(<X1>)) show defined(E(E(<X1> | <J>)))
    assume 0 <= <X1> <= 1 show exists x in Real: surely(<X1> <= x)
    assume X ~ <O1> show E(f(X)) = E(f(x) for x ~ <O1>)
    assume X ~ <O1> and Y ~ <O1> show Var(X) = Var(Y)
    assume X ~ <O1> show E(<X1>^2) >= 0
    assume X ~ Normal(<R1>, <U1>) show <R2>*X + 1 ~ Normal(<R2>*<R1> + 1, <R2>^2*<U1>)
    assume X ~ Normal(0, <U1>) and Y ~ Normal(0, 1) and independent(X, Y) show X + Y ~ Normal(0, <U1> + 1)
    assume X ~ Exponential(<U1>) assume x < <U1> show E(exp(x*X)) = <U1>/(<U1> - x)
    assume N ~ Categorical(ones(n)/n) and independent(N, W) show E(W[N]) = sum(E(W[i]) for i in 1..n)/n
    show KL(<O1>, <O1>) = 0
    show entropy(<O1>) = -E(log(density(<O1>, x)) for x ~ <O1>)
    show <T> <L> <T>
    assume <H> show <H>
    assume <H> assume <H> show <T> <L> <T>
    show E(X^2) >= E(X)^2 proof have Var(X) >= 0 have E(<X1>^2) >= 0 qed
    show abs(X) = X proof case X >= 0 proof qed case X < 0 proof qed qed
    assume forall x in Real: Pr(X = x) = 0 show Pr(X = <X1>) = 0
    show x^2 >= 2*x - 1 || show <X1>^2 >= 2*<X1> - 1 proof have <X1>^2 >= 2*<X1> - 1 by first(<X1>) qed
"""

CHANCE_LAWS = [line.strip() for line in _TEMPLATES.strip().splitlines()]
