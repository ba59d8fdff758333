"""Hypothesis strategies for the text of a file of claims."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from tests.soundness.fuzzer.grammar import as_file, fill, given_in, names_in, pick
from tests.soundness.fuzzer.laws import LAWS, PROOFS
from tests.support import CORPUS
from verify import refute
from verify.elaborate.modules import Loader

WORD = re.compile(r"(?<=assume )\w+:|\w+|\.\.|->|[<>!]=|\S")
_ALIKE = (
    "= != < <= > >=; + -; * /; 0 1 2; 3 2; and or implies iff; forall exists; sum prod; min max; exp log; abs sqrt; "
    "x y; u v; i j; k m; n k; A B; Nat Int Real"
)
_NUMBERS = [Fraction(each) for each in ("0", "1", "-1", "2", "-2", "1/2", "3", "-3/2", "4")]


def near_misses(text):
    """Each text that is one slip away: a sign, a number or a word changed, or a function or an assumption lost."""
    found = []
    for word in WORD.finditer(text):
        others = [other for group in _ALIKE.split(";") if word[0] in group.split() for other in group.split()]
        others += [""] if word[0] in ("abs", "sqrt", "not", "exp") else []
        found += [(*word.span(), other) for other in others if other != word[0]]
    lost = re.finditer(r"\bassume (?!\w+:).*?(?=\b(assume|show|let|given)\b)", text, re.DOTALL)
    return found + [(*assumption.span(), "") for assumption in lost] * 6


def slipped(draw, text):
    start, end, other = pick(draw, near_misses(text) or [(0, 0, "")])
    return text[:start] + other + text[end:]


def _from_template(draw, template, slips):
    # A slip in the template changes each copy of a hole alike. A slip in the text changes one.
    hidden = re.sub(r"<([A-Z]\d?)>", r"hole_\1", template)
    if slips == "template":
        template = re.sub(r"hole_([A-Z]\d?)", r"<\1>", slipped(draw, hidden))
    text = fill(draw, template, pick(draw, [0, 0, 1, 1, 2]))
    return as_file((slipped(draw, text) if slips == "text" else text).split("||"))


@st.composite
def laws(draw, templates=LAWS):
    return _from_template(draw, pick(draw, templates), pick(draw, [None, None, "template", "template", "text"]))


@st.composite
def arbitrary(draw):
    template = pick(draw, ["show <P>", "assume <P> show <P>", "show <Q>", "assume <Q> show <P>", "show <R> <L> <R>"])
    return as_file([fill(draw, template, pick(draw, [1, 2, 2, 3]))])


def _values(draw, names):
    size, last = pick(draw, [1, 2, 3]), pick(draw, [0, 1, 2])

    def numbers(count):
        return [pick(draw, _NUMBERS) for _ in range(count)]

    makers = {
        "ij": lambda: pick(draw, range(1, size + 1)),
        "k": lambda: last,
        "m": lambda: pick(draw, [0, 1, -1, 2, -2, 3]),
        "s": lambda: pick(draw, [1, -1]),
        "xy": lambda: pick(draw, _NUMBERS),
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


@st.composite
def pinned(draw):
    """A term compared with the evaluator's value of it, where assumptions fix every variable.

    If the kernel reads the term otherwise, it proves the comparison that is false.
    """
    term = fill(draw, pick(draw, ["<R>", "<R>", "(if <P> then 1 else 0)"]), pick(draw, [1, 2, 2, 3]))
    values = _values(draw, given_in(term))
    value, fixed = 0, []
    for claim in Loader().load_text(as_file([f"show {term} = 0"])).claims:
        known = {each.symbol: values[each.symbol.name] for each in claim.scope if each.symbol.name in values}
        fixed = [line for symbol, each in known.items() for line in _equations(symbol.name, each)]
        with suppress(refute.Undecided, refute.Undefined):
            exact = refute.evaluate(claim.conclusion.args[0], known, 0.1) if len(known) == len(claim.scope) else 0
            value = exact if isinstance(exact, int | Fraction) and abs(exact) < 10**9 else 1
    return as_file([f"{' '.join(fixed)} show {term} {pick(draw, ['=', '!=', '!=', '<', '>='])} {value}"])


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


@st.composite
def mutated_corpus(draw):
    definitions, claim = pick(draw, _corpus())
    return definitions + slipped(draw, claim)


KINDS = {
    "law": laws(),
    "proof": laws(PROOFS),
    "pinned": pinned(),
    "arbitrary": arbitrary(),
    "corpus": mutated_corpus(),
}
_MIX = ["law"] * 8 + ["proof"] * 3 + ["pinned"] * 5 + ["arbitrary"] * 3 + ["corpus"] * 2
CASES = st.sampled_from(_MIX).flatmap(lambda kind: st.tuples(st.just(kind), KINDS[kind]))
