"""Well-typed text of the language, from templates.

A hole such as `<R>` stands for any term of its kind, and the holes `<R1>` of one template stand for the same term.
Binders reuse the names that a claim is given, so every term is in scope everywhere, and names hide each other all the
time. That is where capture would show.
"""

import re
from itertools import count

from hypothesis import strategies as st

from verify.language.tree.built_ins import Aggregate, Distribution, built_ins

MOST_CHOICES = 150  # after which each is the first option
HOLE = re.compile(r"<([A-Z])(\d?)>")

# In the order of a header. All that is mentioned is declared, and so is n, which comes with `i`.
BINDERS = {
    "i": "i in 1..n",
    "j": "j in 1..n",
    "k": "k in Nat",
    "m": "m in Int",
    "s": "s in {-1, 1}",
    "x": "x in Real",
    "y": "y in Real",
    "u": "u in Real^n",
    "v": "v in Real^n",
    "w": "w[0..k] in Real^n",
    "A": "A in Real^(n, n)",
    "B": "B in Real^(n, n)",
    "S": "S subset Real",
    "aa": "aa[0..infinity] in Real",
    "bb": "bb[0..infinity] in Real",
    "C": "C subset Real^n",
    "f": "f : Real -> Real",
    "g": "g : Real^n -> Real",
    **{name: f"{name} in Random(Real)" for name in "XYZ"},
    "H": "H[1..n] in Random(Real)",
    "N": "N in Random(1..n)",
    "W": "W in Random(Real^n)",
}

DEFINITIONS = {
    "cube": "define cube(y in Real) = y^3",
    "slope": "define slope(x, y in Real) = grad(x^2*y, x)",
    "root": "define root(y in {x in Real | x >= 0}) = sqrt(y)",
    "signed": "define signed(x in Real, s in {-1, 1}) = x^s",
    "mean": "define mean(v in Real^n) = sum(v[i] for i in 1..n)/n",
    "mixed": "define mixed(u, v in Real^n) = grad(dot(u, v)*u[1], u)",
    "pull": "define pull(v in Real^n) = grad(norm(v)^4, v)",
    "below": "define below(y in Real) = {x in Real | x < y}",
    "bounds": "define bounds(x in Real, u in Real^n) = forall i in 1..n: u[i] <= x",
}

# For each kind: its leaves, and its other forms. Forms are parted by `;` or a new line.
_KINDS = {
    "R": (  # a real number
        "x; y; x; y; u[i]; v[j]; u[j]; 0; 1; 2; (-1); (1/2); (-3); k; m; i; s; A[i, j]",
        """
        (<R> + <R>); (<R> - <R>); (<R>*<R>); (<R> + <R>); (<R>*<R>); (-<R>); (<R>/<R>); (<R>/(1 + <R>^2)); <Z>
        (<R>^2); (<R>^3); (<R>^<Z>); (<R>^k); (<U>^<R>); (<U>^(-1)); (<U>^(1/2)); (<U>^(2/3)); (2^<Z>)
        abs(<R>); abs(<R>); sqrt(<R>); sqrt(<U>); sqrt(<R>^2); exp(<R>); log(<R>); log(<U>); min(<R>, <R>)
        max(<R>, <R>); (if <P> then <R> else <R>); dot(<V>, <V>); norm(<V>); norm(<V>); dist(<V>, <V>); norm(<M>)
        <V>[<I>]; <V>[<Z>]; <M>[<I>, <I>]; trace(<M>); (<V>^T*<M>*<V>); [<R>, <R>][<I>]; <F>(<R>); <G>(<V>)
        sum(<R> for i in 1..n); sum(<R> for j in 1..n); sum(<R> for m in <Z>..<Z>); sum(<R> for j in 1..i)
        sum(<R> for i, j in 1..n); sum(<R> for i in 1..n if <P>); sum(<R> for m in 1..k if m = <Z>)
        prod(<R> for i in 1..n); prod(<R> for m in <Z>..<Z>); prod(<R> for j in 1..n if <P>)
        max(<R> for i in 1..n); min(<R> for j in 1..n); max(<R> for m in <Z>..<Z>); min(<R> for i, j in 1..n if <P>)
        sup(<R> for x in <S>); inf(<R> for y in <S> if <P>); max(<R> for u in <C>); min(<R> for s in {-1, 1}, i in 1..n)
        min((x - <R>)^2 + <R>*x for x in Real); norm(<V>, 1); norm(<V>, infinity); norm(<V>, <Z>)
        grad(<R>, x); grad(<R>*x, x); grad(<R>, u[<I>]); grad(grad(<R>, x), y); grad(<R>, A[<I>, <I>])
        pull(<M>*<V>)[<I>]; cube(<R>); slope(<R>, <R>); root(<R>); signed(<R>, s); signed(<R>, <R>); mean(<V>)
        (fun m in Int: <R>)(<Z>); (if <R1> >= 0 then sqrt(<R1>) else <R>); (if <R1> > 0 then log(<R1>) else <R>)
        (if <R1> != 0 then <R>/<R1> else <R>); det(<M>); det(<M>); eigmax(<W>); eigmin(<W>); eigmax(<M>); opnorm(<M>)
        dot(<M>, <M>); concat(<V>, <R>, <V>)[<Z>]; block([[<M>, <V>], [0, <R>]])[<I> + 1, <Z>]
        det(block([[<R>, <V>^T], [<V>, <M>]])); det([[<R>, <R>], [<R>, <R>]]); opnorm(block([[<M>, <V>]]))
        """,
    ),
    "U": ("2; (1/2); 4; (1 + x^2); exp(y); n", "(1 + <R>^2); exp(<R>); (abs(<R>) + 2); (<U>*<U>); (<U>/<U>)"),  # > 0
    "Z": (  # an integer
        "k; m; m; n; i; 0; 1; 2; 3; (-1)",
        "(<Z> + <Z>); (<Z> - <Z>); (<Z>*<Z>); (k + 1); (m - 1); abs(<Z>); min(<Z>, <Z>); (if <P> then <Z> else <Z>)",
    ),
    "I": ("i; j; i; j; 1; n", "i; j; (n + 1 - <I>); min(<I>, <I>); (i + 1)"),  # an index, in 1..n as a rule
    "V": (  # a vector in Real^n
        "u; v; u; v; ones(n); w[0]; w[k]",
        """
        (<V> + <V>); (<V> - <V>); (<R>*<V>); (<R>*<V>); (<V>/<U>); (<M>*<V>); [<R> for i in 1..n]; [<R> for j in 1..n]
        sum(<V> for i in 1..n); sum(<R>*w[m] for m in 0..k); w[<Z>]; (if <P> then <V> else <V>); grad(<R>, u)
        grad(<R>, w[0]); mixed(<V>, <V>); pull(<V>); pull(<M>*<V>); diag(<M>); row(<M>, <I>); col(<M>, <I>); (<V> ⊙ <V>)
        softmax(<V>); tanh(<V>); log(<V>); <F>(<V>); root(<V>)
        """,
    ),
    "M": (  # a matrix in Real^(n, n)
        "A; B; A; eye(n)",
        """
        (<M> + <M>); (<R>*<M>); (<M>*<M>); (<M>^T); (<V>*<V>^T); (<M>^2); inv(<M>); grad(<R>, A)
        diag(<V>); (<M> ⊙ <M>); (<M>^k); (<M>^<Z>); sqrtm(<D>); sqrtm(<M>); <W>
        abs(<M>); <F>(<M>); jacobian(<V>, u); hessian(<R>, u)
        """,
    ),
    "W": (
        "(A + A^T); (B + B^T); diag(u); (A^T*A)",
        "(<M1> + <M1>^T); (<W> - <W>); (<R>*<W>); diag(<V>); <D>",
    ),  # symmetric
    "D": (  # semidefinite
        "(A^T*A); (B*B^T); (u*u^T); eye(n)",
        "(<M1>^T*<M1>); (<D> + <D>); (<R>^2*<D>); (<M1>*<D>*<M1>^T); sqrtm(<D>); <E>",
    ),
    "E": ("(A^T*A + eye(n)); (eye(n) + u*u^T); (2*eye(n))", "(<D> + <E>); (<U>*<E>); inv(<E>)"),  # definite
    "F": ("f; (fun y in Real: x*y)", "(fun x in Real: <R>); (fun y in Real: <R>)"),
    "G": ("g; (fun v in Real^n: dot(u, v))", "(fun u in Real^n: <R>)"),
    "S": (  # a set of numbers
        "S; Nat; Int; Real; (1..n); {0, 1}",
        "{x in Real | <P>}; {m in Int | <P>}; {y in <S> | <P>}; {<R>, <R>}; (<Z>..<Z>); below(<R>); "
        "argmin(<R> for x in <S>); argmax(<R> for j in 1..n)",
    ),
    "C": (
        "C; {u, v}",
        "{u in Real^n | <P>}; {v in <C> | <P>}; {<V>, <V>}; argmin(<R> for u in <C>)",
    ),  # a set of vectors
    "K": (  # a term of a sequence in k
        "aa[k]; bb[k]; aa[k + 1]; (1/(k + 1)); (1/2)^k; (-1)^k; x^k; k; x; 1; (1/(k + 1)^2); (1/sqrt(k + 1))",
        """
        (<K> + <K>); (<K> - <K>); (<K>*<K>); (<K>*<K>); (<K>/(1 + <K>^2)); (<K>/(k + 1)); ((1/2)^k*<K>)
        abs(<K>); exp(<K>); (1 + x/(k + 1))^k
        log(1 + <K>^2); sin(<K>); max(<K>, <K>); (if <K> <L> <K> then <K> else <K>); (x^k/factorial(k))
        aa[2*k]; (k + 1)^x; cos(k*pi); floor(<K>); (sum(aa[m] for m in 0..k)/(k + 1)); (1/((k + 1)*(k + 3))); (k*<K>)
        """,
    ),
    "Y": (  # a function of y
        "y; y; y; x; 1; (1/y); abs(y); f(y); (y - 1)",
        """
        (<Y> + <Y>); (<Y> - <Y>); (<Y>*<Y>); (<Y>/<Y>); (<Y>/y); exp(<Y>); exp(-<Y>^2); log(<Y>); sqrt(<Y>); sin(<Y>)
        cos(<Y>); arctan(<Y>); sigmoid(<Y>); abs(<Y>); max(<Y>, <Y>); sign(<Y>); floor(<Y>); (<Y>^2); (<Y>^<Y>)
        (if <Y> <L> <Y> then <Y> else <Y>)
        """,
    ),
    "N": (  # how y nears an end
        "y in Real -> 0; y in Real -> infinity; y in Real -> 0 if y > 0; y in Real -> x; y in Real -> -infinity",
        "y in Real -> x if y <L> x; y in Real -> 0 if <Y> <L> 0; y in Nat -> infinity; y in Int -> -infinity",
    ),
    "L": ("=; !=; <; <=; >; >=", "=; <=; >="),  # a relation
    "P": (  # a statement
        "(x <L> 0); (x <L> y); (i <L> j); (m <L> k); (u[i] <L> 0); (m <L> 1); (2*m <L> 1); (i <L> 3/2); true; false",
        """
        (<R> <L> <R>); (<R> <L> <R>); (<R> <L> 0); (<R> <L> 0); (<Z> <L> <Z>); (<Z> <L> <Z>/2); (<R> <= <R> < <R>)
        (<V> = <V>); (<V> != <V>); (<M> = <M>); (not <P>); (<P> and <P>); (<P> or <P>); (<P> implies <P>)
        (<P> iff <P>); (if <P> then <P> else <P>); (forall i in 1..n: <P>); (exists j in 1..n: <P>)
        (forall m in <Z>..<Z>: <P>); (exists m in <Z>..<Z>: <P>); (forall s in {-1, 1}: <P>); (<R> in <S>)
        (<R1> >= 0 and sqrt(<R1>) <L> <R>); defined(<R>); invertible(<M>); bounds(<R>, <V>); <Q>
        symmetric(<M>); psd(<M>); psd(<W>); pd(<W>)
        """,
    ),
    "Q": (  # a statement about infinitely many values
        "(forall x in Real: <P>); (exists y in Real: <P>)",
        """
        (forall x in Real: <P>); (exists y in Real: <P>); (forall k in Nat: <P>); (exists m in Int: <P>)
        (forall u in Real^n: <P>); (exists v in Real^n: <P>); (forall y in <S>: <P>); (exists u in <C>: <P>)
        closed(<C>); (project(<V>, <C>) = <V>); (<V> in <C>)
        (<S> subset <S>); (<S> = <S>); (<C> subset <C>); (<F> = <F>)
        continuous(<F>); differentiable(<F>); continuous(<G>); differentiable(<G>)
        """,
    ),
    "X": (  # a random number
        "X; Y; Z; X; Y; H[i]; H[j]; H[N]; W[i]; N; u[N]",
        """
        (<X> + <X>); (<X> - <X>); (<X>*<X>); (<R>*<X>); (<X> + <R>); (<X>^2); abs(<X>); exp(<X>); (1/<X>); f(<X>)
        max(<X>, <X>); indicator(<B>); (if <B> then <X> else <X>); dot(<A>, <A>); norm(<A>); (<X> - <T>); log(<X>)
        sum(<X> for i in 1..n); sum(<X> for j in 1..N); E(<X> | <J>); Var(<X> | <J>); Cov(<X>, <X> | <J>); Pr(<B> | <J>)
        """,
    ),
    "A": ("W; W; H; (X*u)", "(<A> + <A>); (<X>*<A>); (<M>*<A>); (<A> - <V>); [<X> for j in 1..n]; E(<A> | <J>)"),
    "B": ("(X <L> 0); (X <L> Y); (Y <L> x); (H[i] <L> 1); (N = i)", "(<X> <L> <X>); (<B> and <B>); (not <B>)"),  # event
    "J": ("X; Y; Z; N; W; H[i]; H[1..i]; H[1..i - 1]", "<X>; <A>; <J>, <J>"),  # what is known
    "T": (  # a number that is worked out over all outcomes
        "E(X); E(X*Y); Var(X); Cov(X, Y); Pr(X > 0); E(H[i])",
        "E(<X>); Var(<X>); Cov(<X>, <X>); Pr(<B>); E(<X> | <B>); Pr(<B> | <B>); Var(<X> | <B>); (<T>*<T>); (<T> + <R>)",
    ),
    "H": (  # a statement about random variables
        "independent(X, Y); iid(H); surely(X >= 0); (E(X) = 0); (X ~ <O>)",
        """
        independent(<X>, <X>); independent(<X>, <A> | <J>); iid(<A>); surely(<B>); (<T> <L> <T>); defined(<T>)
        (not <H>)
        """,
    ),
    "O": (  # a distribution. It is no term
        """
        Normal(0, 1); Normal(x, 2); Bernoulli(1/3); Binomial(2, 1/2); Categorical([1/4, 3/4]); Poisson(1); Uniform(0, 1)
        Exponential(2); Gamma(2, 1); Beta(2, 1)
        """,
        "Normal(<R>, <U>); Uniform(0, <U>); Exponential(<U>); Bernoulli(1/(1 + <U>)); Poisson(<U>)",
    ),
}


def choices(text):
    return [form.strip() for form in re.split(r"[;\n]", text) if form.strip()]


LEAVES = {kind: choices(leaves) for kind, (leaves, _) in _KINDS.items()}
FORMS = {kind: choices(forms) for kind, (_, forms) in _KINDS.items()}
# Any other function of numbers is taken from its theory, so a new one is fuzzed unasked.
_HOLES = {"x": "<R>", "n": "<Z>", "k": "<Z>", "P": "<P>"}
FORMS["R"] += [
    re.sub(r"\b[xnkP]\b", lambda letter: _HOLES[letter[0]], operator.form)
    for operator in built_ins().values()
    if not isinstance(operator, Aggregate | Distribution) and operator.form not in ("", "infinity")
    if re.fullmatch(r"\w+(\([xnkP, ]+\))?", operator.form) and f"{operator.word}(" not in repr(_KINDS)
]


def written_by(write):
    """The strategy for what `write(pick)` returns, where `pick` takes one of a list of options.

    All choices come from one string of bytes. Drawn one by one, Hypothesis would spend most of its examples on
    variations of the last one. Smaller bytes still mean simpler text, so a failure shrinks.
    """

    def run(data):
        numbers = (int.from_bytes(data[at : at + 2]) for at in count(0, 2))
        return write(lambda options: options[next(numbers) % len(options)])

    return st.binary(min_size=MOST_CHOICES * 2, max_size=MOST_CHOICES * 2).map(run)


def fill(pick, template, depth):
    """The template with its holes filled by terms that nest at most `depth` deep."""
    shared = {}

    def term(hole):
        kind, number = hole.groups()
        if not number or hole[0] not in shared:
            own = pick([0, depth, depth, depth]) if depth > 0 else 0
            shared[hole[0]] = fill(pick, pick(FORMS[kind] if own else LEAVES[kind]), own - 1)
        return shared[hole[0]]

    return HOLE.sub(term, template)


def names_in(text):
    return set(re.findall(r"[A-Za-z]+", text))


def given_in(text):
    """The names that a header must declare for the text."""
    names = names_in(text)
    names |= {"k"} if "w" in names else set()
    names |= {"n"} if names & {"H", "N", "W"} else set()
    names |= {"i"} if "n" in names else set()
    return [name for name in BINDERS if name in names]


def as_file(claims):
    """Each claim is the text after its `given` line. They are named first, second and so on."""
    lines = [text for name, text in DEFINITIONS.items() if name in names_in(" ".join(claims))]
    for name, claim in zip(("first", "second"), claims, strict=False):
        binders = ", ".join(BINDERS[each] for each in given_in(claim))
        lines.append(f"theorem {name}\n  {'given ' + binders if binders else ''}\n  {claim.strip()}")
    return "\n".join(lines) + "\n"
