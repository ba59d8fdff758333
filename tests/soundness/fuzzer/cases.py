"""The kinds of case, and a Hypothesis strategy that mixes them. A case is the text of a file."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from math import floor

from tests.soundness.fuzzer.chance_laws import CHANCE_LAWS
from tests.soundness.fuzzer.derivative_laws import DERIVATIVE_LAWS
from tests.soundness.fuzzer.grammar import HOLE, as_file, fill, given_in, names_in, written_by
from tests.soundness.fuzzer.integral_laws import INTEGRAL_LAWS, any_integral
from tests.soundness.fuzzer.laws import LAWS, PROOFS
from tests.soundness.fuzzer.limit_laws import LIMIT_LAWS
from tests.soundness.fuzzer.matrix_laws import MATRIX_LAWS
from tests.support import CORPUS
from verify import refute
from verify.language.files.modules import Loader
from verify.refute.numbers.enclosure import bounds

WORD = re.compile(r"(?<=assume )\w+:|\w+|\.\.|->|[<>!]=|\S")
ASSUMPTION = re.compile(r"\bassume (?!\w+:).*?(?=\b(assume|show|let|given)\b)", re.DOTALL)
CONVERSE = re.compile(r"assume ((?:(?!assume ).)*) show ((?:(?! proof ).)*)$")
_ALIKE = (
    "= != < <= > >=; + -; * /; 0 1 2; 3 2; and or implies iff; forall exists; sum prod; min max; exp log; abs sqrt; "
    "x y; u v; i j; k m; n k; A B; Nat Int Real; psd pd symmetric invertible; eigmin eigmax opnorm det trace; row col; "
    "X Y Z; E Var; independent iid"
)
_NUMBERS = [Fraction(each) for each in ("0", "1", "-1", "2", "-2", "1/2", "3", "-3/2", "4")]


def slipped(pick, text):
    """The text with one slip: a sign, number or word changed, a function or an assumption lost, or the converse."""
    changes = []
    for word in WORD.finditer(text):
        others = [other for group in _ALIKE.split(";") if word[0] in group.split() for other in group.split()]
        others += [""] if word[0] in ("abs", "sqrt", "not", "exp") else []
        changes += [(*word.span(), other) for other in others if other != word[0]]
    assumptions = [found.span() for found in ASSUMPTION.finditer(text)]
    lost = [(*span, "") for span in assumptions]
    if converse := CONVERSE.search(text):
        lost.append((*converse.span(), f"assume {converse[2]} show {converse[1]}"))
    weakened = [change for change in changes if any(start <= change[0] < end for start, end in assumptions)]
    start, end, other = pick(pick([changes, lost, weakened]) or changes or [(0, 0, "")])
    return text[:start] + other + text[end:]


def law(pick, templates=LAWS):
    template, slip = pick(templates), pick([None, None, "template", "template", "text"])
    if slip == "template":  # which changes each copy of a hole alike
        template = re.sub(r"hole_(\w+)", r"<\1>", slipped(pick, HOLE.sub(r"hole_\1\2", template)))
    text = fill(pick, template, pick([0, 0, 1, 1, 2]))
    return as_file((slipped(pick, text) if slip == "text" else text).split("||"))


def arbitrary(pick):
    template = pick(["show <P>", "assume <P> show <P>", "show <Q>", "assume <Q> show <P>", "show <R> <L> <R>"])
    return as_file([fill(pick, template, pick([1, 2, 2, 3]))])


def some_values(pick, names):
    size, last = pick([1, 2, 3]), pick([0, 1, 2])

    def numbers(count):
        return [pick(_NUMBERS) for _ in range(count)]

    makers = {
        "ij": lambda: pick(range(1, size + 1)),
        "k": lambda: last,
        "m": lambda: pick([0, 1, -1, 2, -2, 3]),
        "s": lambda: pick([1, -1]),
        "xy": lambda: pick(_NUMBERS),
        "uv": lambda: numbers(size),
        "w": lambda: [numbers(size) for _ in range(last + 1)],
        "AB": lambda: [numbers(size) for _ in range(size)],
    }
    return {"n": size} | {name: make() for name in names for group, make in makers.items() if name in group}


def _equations(name, value):
    if not isinstance(value, list):
        return [f"assume {name} = {value}"]
    places = enumerate(value, start=int(name != "w"))
    inner = (f"{name[:-1]}, {place}]" if name[0] in "AB" and "[" in name else f"{name}[{place}]" for place, _ in places)
    return [line for entry, part in zip(inner, value, strict=True) for line in _equations(entry, part)]


def pinned(pick, term=None):
    """A term compared with the evaluator's value of it, where assumptions fix every variable.

    If the kernel reads the term otherwise, it proves the comparison that is false. The values are written as a
    counterexample too, so that the oracle need not search for them.
    """
    term = term or fill(pick, pick(["<R>", "<R>", "<R>", "<V>[<I>]", "(if <P> then 1 else 0)"]), pick([1, 2, 2, 3]))
    values = some_values(pick, given_in(term))
    claim = next(iter(Loader().load_text(plain := as_file([f"show {term} = 0"])).claims), None)
    if claim is None:  # as where `defined` holds a derivative
        return plain
    known = {each.symbol: values[each.symbol.name] for each in claim.scope if each.symbol.name in values}
    if not known or len(known) < len(claim.scope):
        return as_file([f"show {term} {pick(['=', '!=', '<', '>='])} 0"])
    comparisons = ["= 0"]
    with suppress(refute.Undecided, refute.Undefined):
        exact = refute.evaluate(claim.conclusion.args[0], known, 0.1)
        if isinstance(exact, refute.Irrational):
            below = floor(bounds(exact)[0])
            comparisons = [f"<= {below}", f">= {below + 1}", f"> {below}"] if abs(below) < 10**9 else comparisons
        elif max(abs(exact.numerator), exact.denominator) < 10**9:
            comparisons = [f"{sign} {exact}" for sign in ("=", "!=", "!=", "!=")]
    fixed = " ".join(line for symbol, each in known.items() for line in _equations(symbol.name, each))
    point = ", ".join(f"{symbol.name} = {_written(each)}" for symbol, each in known.items())
    return (
        as_file([f"{fixed} show {term} {pick(comparisons)}"]).replace("theorem", "refute")
        + f"  counterexample {point}\n"
    )


def _written(value):
    return f"[{', '.join(map(_written, value))}]" if isinstance(value, list) else str(value)


@cache
def _corpus():
    """Each claim of the corpus, after the definitions that it needs."""
    found = []
    for path in sorted(CORPUS.glob("*.proof")):
        text = re.sub(r"#.*", "", path.read_text(encoding="utf-8"))
        items = re.split(r"^(?=define|theorem)", text, flags=re.MULTILINE)
        definitions = [item for item in items if item.startswith("define")]
        for claim in (item for item in items if item.startswith("theorem")):
            needed = ""
            for definition in reversed(definitions):
                if names_in(re.split(r"\W", definition)[1]) <= names_in(needed + claim):
                    needed = definition + needed
            found.append((needed, claim))
    return found


def corpus(pick):
    definitions, claim = pick(_corpus())
    return definitions + slipped(pick, claim)


KINDS = {
    "law": law,
    "proof": partial(law, templates=PROOFS),
    "matrices": partial(law, templates=MATRIX_LAWS),
    "slopes": partial(law, templates=DERIVATIVE_LAWS),
    "limits": partial(law, templates=LIMIT_LAWS),
    "integrals": partial(law, templates=INTEGRAL_LAWS),
    "chance": partial(law, templates=CHANCE_LAWS),
    "pinned": pinned,
    "areas": lambda pick: pinned(pick, any_integral(pick)),
    "arbitrary": arbitrary,
    "corpus": corpus,
}
_MIX = ["law"] * 9 + ["proof"] * 3 + ["pinned"] * 5 + ["arbitrary"] * 2 + ["matrices"] * 3 + ["slopes"] * 2 + ["corpus"]
_MIX += ["limits"] * 2 + ["chance"] * 4 + ["integrals"] * 2 + ["areas"]


def files(only=None):
    @written_by
    def file(pick):
        kind = only or pick(_MIX)
        return kind, KINDS[kind](pick)

    return file
