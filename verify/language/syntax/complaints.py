"""Says why a token cannot stand where it does, and what to write."""

from __future__ import annotations

from collections.abc import Collection
from difflib import get_close_matches

from verify.documents.source import SourceError
from verify.language.syntax.tokens import KEYWORDS, NOTE_STARTS, TOP_LEVEL, Token

CLOSERS = {"LPAR": "RPAR", "LSQB": "RSQB", "LBRACE": "RBRACE", "LANGLE": "RANGLE"}
_CLOSING_SIGN = {"(": ")", "[": "]", "{": "}", "⟨": "⟩"}
_STARTS_A_TERM = {"NAME", "NUMBER", "LATEX", "BARS", *CLOSERS}
_HEADER = {"GIVEN", "LET", "ASSUME", "SHOW"}
_STEPS = {"HAVE", "CALC", "OBTAIN", "FIX", "TAKE", "SUPPOSE", "CONTRADICTION", "CASE", "INDUCT", "SORRY", "QED"}
_STATEMENTS = {*_HEADER, *_STEPS, "PROOF", "COUNTEREXAMPLE", "$END"}
_WANTED = {
    "FILE": "the name of a file",
    "NUMBER": "a term",
    "NAME": "a name",
    "THAT": "`that`",
    "EQUALS": "`=`",
}
# A word that is still open, the word that closes it, and the whole form.
_FORMS = {
    "IF": ("THEN", "if P then a else b"),
    "THEN": ("ELSE", "if P then a else b"),
    "OBTAIN": ("SUCH", "obtain x in S such that P"),
    "FORALL": ("COLON", "forall x in S: P"),
    "EXISTS": ("COLON", "exists x in S: P"),
    "FUN": ("COLON", "fun x in Real: e"),
}


# Words with which books and other languages start a statement, and ours for each.
OTHER_STARTS = {
    **dict.fromkeys(("theorem", "lemma", "proposition", "corollary", "claim", "example"), "theorem"),
    **dict.fromkeys(("define", "def", "definition"), "define"),
    "import": "use",
}
_OTHER_STEPS = {**dict.fromkeys(("so", "thus", "hence", "therefore"), "have"), "end": "qed"}
_STEP_FORMS = {"CALC": "calc a = b <= c", "CASE": "case P proof … qed", "INDUCT": "induct k base proof … qed step …"}


def unexpected(tokens: list[Token], position: int, expected: Collection[str]) -> SourceError:
    token, before = tokens[position], tokens[:position]
    if token.type == "ERROR":
        return SourceError(token.span, token.text)
    if not before:
        choices = ", ".join(f"`{keyword}`" for keyword in TOP_LEVEL)
        fix = _misspelt(token, TOP_LEVEL) or f"start with one of {choices}, or with `#` for a comment"
        if ours := OTHER_STARTS.get(token.text.lower()):
            fix = f"write `{ours}`"
        return SourceError(token.span, f"`{token.text}` cannot start a statement: {fix}")
    return (
        _reserved(tokens, position, expected)
        or _stray_word(token, before[-1], expected)
        or _juxtaposed(token, before, expected)
        or _unfinished(token, before, expected)
        or _unbalanced(token, before)
        or _open_form(token, before)
        or _misplaced(token, before)
        or SourceError(token.span, f"{_shown(token)} cannot follow `{before[-1].text}`: {_fix(token, before)}")
    )


def not_a_note(token: Token) -> SourceError:
    keywords = [*(keyword.lower() for keyword in NOTE_STARTS), "theorem", "for", "end", "by", "skip"]
    fix = _misspelt(token, keywords) or f"start with one of {', '.join(f'`{keyword}`' for keyword in keywords)}"
    return SourceError(token.span, f"`{token.text}` cannot start a `verify:` comment: {fix}")


def _shown(token: Token) -> str:
    return "the end of the statement" if token.type == "$END" else f"`{token.text}`"


def _misspelt(token: Token, keywords: Collection[str]) -> str | None:
    close = get_close_matches(token.text.lower(), sorted(keywords), n=1, cutoff=0.7)
    return f"did you mean `{close[0]}`?" if close else None


def _reserved(tokens: list[Token], position: int, expected: Collection[str]) -> SourceError | None:
    token = tokens[position]
    same_line = token.span.line == tokens[position - 1].span.line
    if token.text in KEYWORDS and "NAME" in expected and "NUMBER" not in expected and same_line:
        naming = tokens[position - 1].type in {"COMMA", "DEFINE", "THEOREM", "REFUTE", "AXIOM", "FIX", *_HEADER}
        if naming:
            return SourceError(token.span, f"`{token.text}` is a reserved word: choose another name")
    return None


def _stray_word(token: Token, previous: Token, expected: Collection[str]) -> SourceError | None:
    """A name where a keyword was probably meant."""
    first_on_line = token.span.line != previous.span.line
    if token.type != "NAME" or not (first_on_line or token.span.column > previous.span.end_column):
        return None
    if first_on_line and "QED" in expected and (ours := _OTHER_STEPS.get(token.text.lower())):
        return SourceError(token.span, f"`{token.text}` is not a keyword: write `{ours}`")
    if token.text == "is":
        return SourceError(token.span, "`is` is not a keyword: write the property as a formula, such as `A^T = A`")
    if len(token.text) > 2 and (fix := _misspelt(token, KEYWORDS)):
        return SourceError(token.span, f"`{token.text}` is not a keyword: {fix}")
    if first_on_line and _STATEMENTS.intersection(expected):
        return SourceError(token.span, f"this line starts with `{token.text}`: put a keyword or an operator before it")
    return None


def _juxtaposed(token: Token, before: list[Token], expected: Collection[str]) -> SourceError | None:
    previous = before[-1]
    if token.type not in _STARTS_A_TERM or "TIMES" not in expected:
        return None
    if previous.text in ("Real", "Int", "Nat"):
        return _open_form(token, before) or SourceError(token.span, "two binders stand side by side: put `,` between")
    if token.text == "x" and [earlier.text for earlier in before[-4:-1]] == ["Real", "^", "("]:
        return SourceError(token.span, "the sizes of a matrix have a comma between them: write `Real^(m, n)`")
    return SourceError(token.span, f"two terms stand side by side: for a product, write `{previous.text}*{token.text}`")


def _unfinished(token: Token, before: list[Token], expected: Collection[str]) -> SourceError | None:
    previous = before[-1]
    # A word that starts the next statement is not at fault: the unfinished one before it is.
    span = previous.span if token.type in _STATEMENTS else token.span
    if token.type == "BAR" and "NUMBER" in expected:
        return SourceError(span, "`|` does not open a term: write `abs(x)` or `norm(v)`")
    if token.type == "FOR" and "FORALL" in expected:
        return SourceError(span, "`for` does not open a statement: write `forall x in S: P`")
    if token.type == "RBRACE" and previous.type == "LBRACE":
        return SourceError(span, "`{}` has no shape: write the empty set as `{z in Real^n | false}`")
    if previous.type == "NAME" and "IN" in expected and "TIMES" not in expected:
        return SourceError(span, f"`{previous.text}` needs a set to lie in: write `{previous.text} in Real`, say")
    if token.type == "LPAR" and len(before) > 1 and before[-2].type == "LET":
        return SourceError(span, f"`let` takes no parameters: write `let {previous.text} = fun x in Real: …`")
    wanted = next((kind for kind in _WANTED if kind in expected), None)
    if wanted and "TIMES" not in expected and not _STATEMENTS.intersection(expected):
        return SourceError(span, f"expected {_WANTED[wanted]} after `{previous.text}`, but found {_shown(token)}")
    return None


def _unbalanced(token: Token, before: list[Token]) -> SourceError | None:
    opened: list[Token] = []
    for earlier in before:
        if earlier.type in CLOSERS:
            opened.append(earlier)
        elif earlier.type in CLOSERS.values():
            opened.pop()
    closing = token.type in CLOSERS.values()
    if closing and not opened:
        return SourceError(token.span, f"`{token.text}` closes nothing: remove it, or open a bracket before it")
    if opened and (token.type in _STATEMENTS or (closing and CLOSERS[opened[-1].type] != token.type)):
        bracket = opened[-1]
        return SourceError(bracket.span, f"`{bracket.text}` is never closed: add `{_CLOSING_SIGN[bracket.text]}`")
    return None


def _open_form(token: Token, before: list[Token]) -> SourceError | None:
    seen: set[str] = set()
    declaring = _step_of(before) in ("GIVEN", "FIX")
    for earlier in reversed(before):
        if earlier.type in _FORMS and _FORMS[earlier.type][0] not in seen and "RPAR" not in seen:
            return SourceError(earlier.span, f"this `{earlier.text}` is unfinished: write `{_FORMS[earlier.type][1]}`")
        if earlier.type == "COLON" and token.type in _STATEMENTS and "ARROW" not in seen and declaring:
            return SourceError(earlier.span, "`:` declares a function: write `x in Real`, or `f : Real -> Real`")
        if earlier.type in _STATEMENTS:
            break
        if earlier.type in ("FORALL", "EXISTS", "FUN") and not seen & {"IN", "SUBSET", "ARROW"}:
            return SourceError(earlier.span, f"`{earlier.text}` needs a set: write `{_FORMS[earlier.type][1]}`")
        seen.add(earlier.type)
    return None


def _step_of(before: list[Token]) -> str:
    """The keyword of the line or step that is being read."""
    return next((token.type for token in reversed(before) if token.type in _STATEMENTS), "")


def _misplaced(token: Token, before: list[Token]) -> SourceError | None:
    if token.text == "counterexample" and before[-1].type == "PROOF":
        return SourceError(token.span, "`counterexample` is not a proof step: write it in place of `proof … qed`")
    if token.type not in _STATEMENTS or before[0].type in NOTE_STARTS:
        return None
    blocks: list[Token] = []
    for earlier in before:
        if earlier.type == "PROOF":
            blocks.append(earlier)
        elif earlier.type == "QED":
            blocks.pop()
    if all(earlier.type != "SHOW" for earlier in before):
        if token.type in _HEADER:
            return None
        span = before[0].span if token.type == "$END" else token.span
        return SourceError(span, "this claim has no `show`: add `show P` after its assumptions")
    if blocks and token.type == "$END":
        return SourceError(blocks[-1].span, "this `proof` is never closed: add `qed`")
    if blocks and token.type in ("GIVEN", "SHOW"):
        step = "fix" if token.type == "GIVEN" else "have"
        return SourceError(token.span, f"`{token.text}` is not a proof step: write `{step}`")
    if not blocks and token.type in _STEPS:
        return SourceError(token.span, f"`{token.text}` stands outside a proof: put steps between `proof` and `qed`")
    if not blocks and token.type in _HEADER:
        fix = "join the two with `and`" if token.type == "SHOW" else "move this line up"
        return SourceError(token.span, f"a claim's header ends with its one `show`: {fix}")
    return None


def _fix(token: Token, before: list[Token]) -> str:
    if len(before) == 2 and before[0].type not in ("USE", "GIVEN", "ASSUME", "LET") and token.type not in _STATEMENTS:
        return "a name has only letters, digits and `_`, and no `:` after it"
    if token.type in _STATEMENTS and (form := _STEP_FORMS.get(_step_of(before))):
        return f"write `{form}`"
    if before[-1].type == "PROOF":
        return "a step starts with a keyword, such as `have` or `calc`"
    if token.type == "BY":
        return "hints go after a `have`, a link of a `calc`, an `obtain` or a `contradiction`"
    if token.type == "SEMICOLON":
        return "leave it out: statements need no separator"
    if token.type == "ARROW":
        return "between statements, write `implies`"
    if token.type == "COMMA":
        return "between statements, write `and`"
    if token.type in _HEADER:
        return "it belongs in a claim, after `theorem name`"
    return "something is missing before it, or it is one too many"
