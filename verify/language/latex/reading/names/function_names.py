"""The words that a reader takes for functions. The theories say which of them have a meaning."""

from __future__ import annotations

from verify.language.latex.parsing.vocabulary import WORDS
from verify.language.syntax.greek import GREEK
from verify.language.tree.built_ins import by_latex

# Those that are built in, and `lg`, which is told that it has two readings.
# `\pi` and `\Gamma` are letters, and usually variables.
BUILT_IN = ("lg", *(word for word in by_latex() if word.isalpha() and word not in GREEK.values()))
NOT_READ = ("lim", "limsup", "liminf", "sup", "inf", "arg", "argmin", "argmax", "minimize", "maximize")
OF_CHANCE = ("Pr", "Prob", "Var", "var", "Cov", "cov", "Corr", "corr", "KL", "Std", "Bias")
_OTHERS = (
    "rank diag logdet argmin argmax erf sigmoid softmax softplus relu ReLU logit prox proj div curl laplacian atan"
)

# An argument without brackets ends where another word of the same kin starts: `\sin x \cos x` is a product.
TRACES = ("tr", "Tr", "trace")
LOGARITHMS = ("log", "ln", "lg")
TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")

# Never a factor, whatever is declared.
FUNCTION_NAMES = frozenset((*(macro[1:] for macro in WORDS), *TRACES, "sign", "sgn", *_OTHERS.split()))


def kin_of(word: str) -> tuple[str, ...]:
    return next((kin for kin in (TRACES, LOGARITHMS, TRIGONOMETRIC) if word in kin), (word,))
