"""Finds the links of display formulas, and the slips that could be made in them, from the text alone.

It shares no code with `verify`, so that a formula that `scan` cannot read is as likely to get a slip as any other.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_ORDER = r"\\[lg]eq?(?:slant)?(?![A-Za-z])|\\[lg]t(?![A-Za-z])|[<>]"
_ROWS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath"
_NOT_PRINTED = {
    True: re.compile(r"(?<!\\)%[^\n]*|\\begin\{(comment|verbatim|lstlisting)\}.*?\\end\{\1\}", re.S),
    False: re.compile(r"^[ \t]*```(?P<shown>math|\{(?!code))?.*?^[ \t]*```|<!--.*?-->|`[^`\n]+`", re.S | re.M),
}
_DISPLAY = re.compile(
    r"\$\$(?P<dollars>.+?)\$\$|\\\[(?P<brackets>.+?)\\\]|```(?:math|\{math\})(?P<fence>.+?)```"
    rf"|\\begin\{{(?P<name>(?:{_ROWS})\*?)\}}(?P<rows>.+?)\\end\{{(?P=name)\}}|\\.|\$[^$\n]+\$",
    re.S,
)
_QUOTATION = re.compile(r"(?:^ *>.*\n){2,}", re.M)
_QUOTE_MARKS = re.compile(r"^(?: *>)+", re.M)
_TOKEN = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "row": r"(?:\\\\)+(?:\[[\d.]+\w\w\])?|\\newline\b|\\cr\b",
            "gap": r"\\q?quad(?![A-Za-z])|&\s*&",
            "layout": rf"\\(?:begin|end)\{{(?:{_ROWS}|aligned|gathered|split)\*?\}}|\\begin\{{array\}}\{{r?c?l\}}"
            rf"|\\(?:label|tag|hspace|color)\*?\s*{_BRACED}|\\(?:nonumber|notag|displaystyle|limits|[bB]igg?[lr]?)"
            r"(?![A-Za-z])|\\[,;:!\s]|[&~]",
            "other": r":=|=:|\\(?:approx|propto|simeq|sim|equiv|neq?|triangleq|doteq|coloneqq|defeq|in)(?![A-Za-z])"
            r"|\\(?:overset|stackrel)\s*\{[^=\n]{0,12}(?:def|triangle|Delta)[^=\n]{0,4}=\s*\}",
            "sign": rf"[<>]?=|{_ORDER}|\\(?:overset|stackrel|underset)\s*{_BRACED}\s*\{{\s*(?:=|{_ORDER})\s*\}}",
            "stop": r"[,;，。]|\\(?:(?:Longr|R|Longleftr|Leftr)ightarrow|implies|iff|forall|therefore)(?![A-Za-z])",
            "text": rf"\\(?:text|textrm|mbox|intertext)\s*{_BRACED}",
            "open": r"\\left(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)|\\begin\{[^}]*\}|\\langle|\\?\{|[(\[]",
            "close": r"\\right(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)|\\end\{[^}]*\}|\\rangle|\\?\}|[)\]]",
            "number": r"\d+(?:\.\d+)?",
            "script": r"\^|\\?_",
            "atom": rf"\\(?:math(?:bb|cal|rm|sf|scr)|operatorname\*?)\s*(?:{_BRACED}|\w)|\\[A-Za-z]+|\\?\S",
        }.items()
    )
)
_FONT = r"\\(?:math[a-z]+|bm|boldsymbol|vec|hat|widehat|bar|overline|tilde|widetilde|text|operatorname)"
_NAME = re.compile(
    rf"(?:{_FONT} )*(?:\\\S+ (?:\{{ \}} )?|\w |(?:\w ){{3,}}|\{{ \}} )(?:\\?[_^] (?:\{{ \}} |\S+ )|' )*(?:\( \) )?"
)
_OPERATOR = re.compile(r"\\(?:sum|prod|int|lim|max|min|sup|inf|arg|nabla|partial|frac|log|ln|exp|mathbb)")
_TRANSPOSE = re.compile(r"\{?(?:T|\\top|\\T|\\intercal|\\(?:mathrm|mathsf|text|rm)\{?T\}?)\}?")
_ALPHABETS = (
    set("abcghmnpqrsuvwxyz"),
    set("ABCDGHKLMQRSUVWXYZ"),
    set(r"\alpha \beta \gamma \delta \epsilon \eta \theta \lambda \mu \rho \sigma \tau \phi".split(" ")),  # noqa: SIM905
)
_INDICES = set("ijklmnt")
_REVERSED = {"<": ">", ">": "<", r"\l": r"\g", r"\g": r"\l"}


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    start: int
    depth: int  # of the brackets around it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass
class Link:
    display: int
    left: list[Token]
    sign: Token
    continues: bool  # its left side is the right side of the link before
    right: list[Token] = field(default_factory=list)
    is_derived: bool = False

    @property
    def start(self) -> int:
        return self.left[0].start if self.left else self.sign.start

    @property
    def end(self) -> int:
        return self.right[-1].end if self.right else self.sign.end


@dataclass(frozen=True)
class Edit:
    kind: str
    start: int
    end: int
    new: str


def _blanked(match: re.Match[str]) -> str:
    return match[0] if match.groupdict().get("shown") else re.sub(r"[^\n]", " ", match[0])


def displays(text: str, is_tex: bool) -> list[list[Token]]:
    printed = _NOT_PRINTED[is_tex].sub(_blanked, text)
    printed = printed if is_tex else _QUOTATION.sub(lambda lines: _QUOTE_MARKS.sub(_blanked, lines[0]), printed)
    return [
        list(_tokens(printed, *match.span(body)))
        for match in _DISPLAY.finditer(printed)
        for body in ("dollars", "brackets", "fence", "rows")
        if match[body]
    ]


def _tokens(text: str, start: int, end: int) -> Iterator[Token]:
    depth = 0
    for match in _TOKEN.finditer(text, start, end):
        kind = match.lastgroup or ""
        depth = max(0, depth - (kind == "close"))
        if kind != "layout":
            yield Token(kind, match[0], match.start(), depth)
        depth += kind == "open"


def _is_sign(token: Token) -> bool:
    return token.kind in ("sign", "other") and not token.depth


def _joins(token: Token) -> bool:
    return _is_sign(token) or token.text in ("+", "-", r"\cdot", r"\times")


def _clauses(display: list[Token]) -> Iterator[tuple[bool, list[Token]]]:
    """The runs between row ends, commas, wide gaps and words, each with whether it is the first of its row."""
    clause: list[Token] = []
    first = True
    for token, following in zip(display, [*display[1:], None], strict=False):
        is_words = token.kind == "text" and " " in token.text and not (clause and clause[-1].kind == "script")
        if token.depth or not (token.kind in ("row", "gap", "stop") or is_words):
            clause.append(token)
        elif token.kind != "gap" or (clause and not _joins(clause[-1]) and not (following and _joins(following))):
            if clause:
                yield first, clause
            first, clause = token.kind == "row" or (first and not clause), []
    if clause:
        yield first, clause


def _chains(display: list[Token]) -> list[list[Token]]:
    chains: list[list[Token]] = []
    main: list[Token] = []
    for first, clause in _clauses(display):
        is_new = any(map(_is_sign, clause)) and not _joins(clause[0])
        if main and (_is_sign(clause[0]) or (first and not is_new)):
            main += clause
        else:
            chains.append(clause)
            if first or not any(map(_is_sign, main)):
                main = clause
    return chains


def _is_name(side: list[Token]) -> bool:
    """`L`, `\\hat{w}_{t+1}` and `p(x \\mid y)` are names. `\\nabla f(x)` and `A x` are not."""
    words = [t.text if t.text in "{}" else {"open": "(", "close": ")"}.get(t.kind, t.text) for t in side if not t.depth]
    shape = "".join(word.replace(" ", "") + " " for word in words)
    return not _OPERATOR.match(shape) and bool(_NAME.fullmatch(shape))


def links(formulas: list[list[Token]]) -> list[Link]:
    """A link looks derived if it is a later one of a chain, or stands alone with more than a name on its left."""
    found: list[Link] = []
    for number, display in enumerate(formulas):
        for chain in _chains(display):
            side: list[Token] = []
            own: list[Link] = []
            for token in chain:
                if _is_sign(token):
                    own.append(Link(number, side, token, continues=bool(own) or not side))
                    side = own[-1].right
                else:
                    side.append(token)
            for link in own:
                looks_so = link.continues or (len(own) == 1 and not _is_name(link.left))
                link.is_derived = looks_so and link.sign.kind == "sign" and bool(link.right)
            found += own
    return found


def edits(link: Link) -> list[Edit]:
    """Every slip in the sign or the right side of a link. None adds or removes a line."""
    found = []
    if orders := list(re.finditer(_ORDER, link.sign.text)):
        old = orders[-1][0][:2]
        start = link.sign.start + orders[-1].start()
        found.append(Edit("direction", start, start + len(old), _REVERSED[old]))
    nearby = {token.text for token in link.left + link.right}
    side, body, position = link.right, list[Token](), 0
    while position < len(side):
        token = side[position]
        position += 1
        if token.kind != "script" or position == len(side):
            body.append(token)
            continue
        last = position
        if side[position].text == "{":
            last = next((n for n in range(position + 1, len(side)) if side[n].depth <= token.depth), len(side) - 1)
        if body and not _OPERATOR.match(body[-1].text):
            found += _in_script(token, side[position : last + 1], nearby)
        position = last + 1
    return found + list(_in_body(body, link))


def _in_script(mark: Token, script: list[Token], nearby: set[str]) -> Iterator[Edit]:
    written, start, end = "".join(token.text for token in script), script[0].start, script[-1].end
    inner = written.strip("{}")
    if end - mark.start > len(written) + 4:  # it may run over a line end
        return
    if mark.text == "^" and (inner == "2" or _TRANSPOSE.fullmatch(written)):
        yield Edit("square" if inner == "2" else "transpose", mark.start, end, " ")
    elif mark.text != "^" and inner in _INDICES:
        for other in sorted(nearby & _INDICES - {inner}) or [f"{inner}+1"]:
            yield Edit("index", start, end, f"{{{other}}}")
    elif shifted := re.fullmatch(r"(\(?[a-z])[+-]1(\)?)", inner):
        yield Edit("index", start, end, f"{{{shifted[1]}{shifted[2]}}}")
    elif re.fullmatch("[ijkl]{2}", inner) and inner[0] != inner[1]:
        yield Edit("index", start, end, f"{{{inner[::-1]}}}")


def _in_body(body: list[Token], link: Link) -> Iterator[Edit]:
    both = link.left + link.right
    letters = {token.text for token in both if token.kind == "atom"}
    for token, after in zip(both, both[1:], strict=False):
        is_word = token.text.isalpha() and after.text.isalpha() and token.end == after.start
        if after.text.endswith("(") or (is_word and token.text + after.text in ("ex", "lo", "ma", "mi", "ar")):
            letters.discard(token.text)
    for before, token, following in zip([link.sign, *body], body, [*body[1:], None], strict=False):
        if token.text in ("+", "-"):
            yield Edit("sign", token.start, token.end, "-" if token.text == "+" else "+")
        elif token.text == "2":
            multiplies = following and (following.text.lstrip("\\").isalpha() or following.text == "(")
            yield Edit("factor", token.start, token.end, " " if multiplies and not _joins(following or token) else "4")
        elif token.text == "1" and before.text == "{" and following and following.text == "}":
            yield Edit("factor", token.start, token.end, "2")
        elif token.text in letters:
            others = next((letters & alphabet for alphabet in _ALPHABETS if token.text in alphabet), set())
            for other in sorted(others - {token.text}):
                yield Edit("symbol", token.start, token.end, f"{other} " if len(other) > 1 else other)
