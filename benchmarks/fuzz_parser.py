"""Coverage-guided fuzzing of the parser and the elaborator. Needs `pip install atheris`.

    python benchmarks/fuzz_parser.py -max_total_time=90

Any text must load with no exception and within the time-out, every error must point into the text, and
every claim must print back to text that reads as the same claim. Further arguments go to libFuzzer.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["verify"]):
    from verify.language.files.modules import Loader
    from verify.language.syntax.tokens import KEYWORDS
    from verify.language.tree.obligations import checks
    from verify.language.tree.printing import show_claim

ROOT = Path(__file__).resolve().parent.parent
PIECE = re.compile(r"\w+|\.\.|[<>!]=|->|\s+|.")
SIGNS = "( ) [ ] { } , : .. | + - * / ^ ^T = < != · ‖ 0 1 2 n k x Real Nat Int grad sum"
WORDS = [*sorted(KEYWORDS), *SIGNS.split()]


def seeds() -> list[str]:
    """Each claim of the corpus and each example of the manual, with the definitions that it may need."""
    found = []
    for path in sorted((ROOT / "tests" / "corpus").glob("*.proof")):
        text = re.sub(r"#.*\n", "", path.read_text(encoding="utf-8"))
        items = re.split(r"^(?=define|theorem)", text, flags=re.MULTILINE)
        definitions = [item for item in items if item.startswith("define")]
        for claim in (item for item in items if item.startswith("theorem")):
            found.append("".join(item for item in definitions if re.split(r"\W", item)[1] in claim) + claim)
    manual = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    return found + re.findall(r"```proof\n.*?```\n", manual, flags=re.DOTALL)


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Mostly edits whole words, since an edit of bytes seldom gets past the parser."""
    rng = random.Random(seed)
    pieces = PIECE.findall(data.decode("utf-8", "ignore"))
    if not pieces or rng.random() < 0.15:
        return atheris.Mutate(data, max_size)
    at, other = rng.randrange(len(pieces)), rng.randrange(len(pieces))
    names = [index for index, piece in enumerate(pieces) if piece.isalnum() and piece not in KEYWORDS]
    choice = rng.random()
    if choice < 0.5 and names:
        pieces[rng.choice(names)] = pieces[rng.choice(names)]
    elif choice < 0.75:
        pieces[at : at + rng.randrange(3)] = [f" {rng.choice(WORDS)} "]
    else:
        pieces[at : at + rng.randrange(6)] = pieces[other : other + rng.randrange(12)]
    return "".join(pieces).encode()[:max_size]


def load_one(data: bytes) -> None:
    text = data.decode("utf-8", "ignore")
    module = Loader().load_text(text, "fuzz.md" if "```" in text else "fuzz.proof")
    lines = module.text.split("\n")
    for error in module.errors:
        if not 1 <= error.span.column <= len(lines[error.span.line - 1]) + 1:
            raise AssertionError(f"an error points outside the text: {error}")
    printed = [show_claim(claim) for claim in module.claims]
    if not all(list(checks(claim)) for claim in module.claims):
        raise AssertionError("a claim asks for no check")
    if printed and not (module.definitions or module.uses):
        again = Loader().load_text("\n".join(printed))
        if [show_claim(claim) for claim in again.claims] != printed:
            raise AssertionError(f"not read back: {printed} {[error.message for error in again.errors]}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds()):
            Path(folder, str(number)).write_text(seed, encoding="utf-8")
        # Under atheris the process grows with each run, which it does not without.
        options = ["-timeout=10", "-rss_limit_mb=8192", "-max_len=2000", f"-artifact_prefix={tempfile.gettempdir()}/"]
        atheris.Setup([sys.argv[0], *options, *sys.argv[1:], folder], load_one, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
