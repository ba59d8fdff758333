"""Macros that common packages provide, above all `physics` and `commath`. The author's own are written out before."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from html import unescape

from verify.documents.limits import MAX_FORMULA_TOKENS
from verify.documents.source import SourceError, between
from verify.documents.tex.macros import Macros
from verify.documents.tex.tokens import Stream, TexToken, too_long, written
from verify.language.latex.parsing.vocabulary import SIZES

Tokens = list[TexToken]

_PIECE = re.compile(r"\\[A-Za-z]+|\\.|#\d|.")
_PAIRS = {"(": ")", "[": "]", "|": "|"}
_WORDS = ("if", "then", "else", "otherwise", "unless", "given", "using", "assume", "since", "for", "all", "and", "or")
_DELIMITED = {
    "\\norm": r"\left\|#1\right\|",
    "\\abs": r"\left|#1\right|",
    "\\absolutevalue": r"\left|#1\right|",
    "\\envert": r"\left|#1\right|",
    "\\enVert": r"\left\|#1\right\|",
    "\\del": r"\left(#1\right)",
    "\\sbr": r"\left[#1\right]",
    "\\cbr": r"\left\{#1\right\}",
}
_PLAIN = {
    **{f"\\{name}": rf"\mathbb{{{name[0]}}}" for name in ("R", "Reals", "N", "Z")},
    **{f"\\q{word}": rf"\quad\text{{{word}}}\quad" for word in _WORDS},
    **dict.fromkeys(("\\qq", "\\qqtext"), r"\quad\text{#1}\quad"),
    **dict.fromkeys(("\\qc", "\\qcomma"), r",\quad"),
    **dict.fromkeys(("\\grad", "\\gradient"), r"\nabla"),
    **dict.fromkeys(("\\vb", "\\va", "\\vectorbold", "\\vectorarrow"), r"\mathbf{#1}"),
    **dict.fromkeys(("\\vu", "\\vectorunit"), r"\hat{\mathbf{#1}}"),
    **dict.fromkeys(("\\vdot", "\\dotproduct"), r"\cdot"),
    **dict.fromkeys(("\\cross", "\\crossproduct"), r"\times"),
    "\\laplacian": r"\operatorname{laplacian}",
    "\\curl": r"\operatorname{curl}",
    "\\pqty": r"\left(#1\right)",
    "\\bqty": r"\left[#1\right]",
    "\\Bqty": r"\left\{#1\right\}",
    "\\vqty": r"\left|#1\right|",
    "\\pmqty": r"\begin{pmatrix}#1\end{pmatrix}",
    "\\bmqty": r"\begin{bmatrix}#1\end{bmatrix}",
    **dict.fromkeys(("\\vmqty", "\\mdet"), r"\begin{vmatrix}#1\end{vmatrix}"),
    "\\flatfrac": r"#1/#2",
    "\\order": r"\mathcal{O}\left(#1\right)",
    "\\dif": r"\mathrm{d}",
    "\\Tr": r"\operatorname{Tr}",
    **{f"\\{name}": rf"\operatorname{{{name}}}" for name in ("tr", "trace", "rank", "diag", "sgn", "argmin", "argmax")},
}
# Without the package, these names mean something else too often.
_OF_PHYSICS = {
    "\\div": r"\operatorname{div}",
    **dict.fromkeys(("\\ip", "\\innerproduct"), r"\left\langle#1,#2\right\rangle"),
    **dict.fromkeys(("\\comm", "\\commutator"), r"\operatorname{commutator}(#1,#2)"),
    **dict.fromkeys(("\\ev", "\\expval"), r"\mathbb{E}\left[#1\right]"),
}


def provided(tokens: Tokens, macros: Macros) -> Tokens:
    stream, done = Stream(tokens), list[TexToken]()
    while stream:
        token = stream.pop()
        rule = _rule(token.text, macros.packages) if token.text.startswith("\\") else None
        if rule is None:
            done.append(token)
            if token.text == ";" and (entity := re.search(r"&(lt|gt|amp);$", written(done[-5:]))):
                done[-len(entity[0]) :] = [token._replace(text=unescape(entity[0]))]  # as in HTML
            continue
        if objection := macros.objection_to_stand_in(token.text, (_PLAIN | _DELIMITED).get(token.text)):
            raise SourceError(token.span, f"`{token.text}` may be a macro of the author's, since {objection}")
        stream.push(rule(token, stream))
        if len(done) + len(stream) > MAX_FORMULA_TOKENS:
            raise too_long(token.span)
    return done


def _rule(name: str, packages: frozenset[str]) -> Callable[[TexToken, Stream], Tokens] | None:
    if body := _PLAIN.get(name) or (_OF_PHYSICS.get(name) if "physics" in packages else None):
        return lambda use, stream: _with_arguments(body, use, stream)
    if name in _DELIMITED:
        return lambda use, stream: _delimited(use, stream, numbered_sizes="commath" in packages)
    return None if name == "\\qty" and "siunitx" in packages else _RULES.get(name)


def _filled(body: str, use: TexToken, *arguments: Sequence[TexToken]) -> Tokens:
    last = next((argument[-1] for argument in reversed(arguments) if argument), use)
    span = between(use.span, last.span) if last.span.end > use.span.end else use.span
    pieces = _PIECE.findall(body)
    return [t for each in pieces for t in (arguments[int(each[1]) - 1] if each[0] == "#" else [TexToken(each, span)])]


def _with_arguments(body: str, use: TexToken, stream: Stream) -> Tokens:
    if "#" in body:
        stream.take("*")
    return _filled(body, use, *(stream.argument(use) for _ in range(body.count("#"))))


def _delimited(use: TexToken, stream: Stream, numbered_sizes: bool) -> Tokens:
    stream.take("*")
    size = written(stream.option() or []).strip()
    if size and size not in SIZES and not (numbered_sizes and size.lstrip("-").isdigit()):
        raise SourceError(use.span, f"it is not known what `[{size}]` does to `{use.text}`: define the macro")
    if stream.peek() in SIZES:
        stream.pop()
    return _with_arguments(_DELIMITED[use.text], use, stream)


def _enclosed(use: TexToken, stream: Stream) -> tuple[str, Tokens, str]:
    """The argument of `\\qty(…)`, `\\qty[…]`, `\\qty|…|` or `\\qty{…}`, and its brackets."""
    if stream.peek() in SIZES:
        stream.pop()
    if stream.peek() not in _PAIRS:
        return "\\{", stream.argument(use), "\\}"
    opening = stream.pop()
    closing = _PAIRS[opening.text]
    inside = stream.until(closing, opening)
    while opening.text != closing and (texts := [t.text for t in inside]).count(opening.text) > texts.count(closing):
        inside += [TexToken(closing, opening.span), *stream.until(closing, opening)]
    return opening.text, inside, closing


def _quantity(use: TexToken, stream: Stream) -> Tokens:
    opening, inside, closing = _enclosed(use, stream)
    if opening == "\\{" and stream.peek(past_spaces=False) == "{":
        raise SourceError(use.span, "a number with a unit is not read: leave the unit out")
    return _filled(rf"\left{opening}#1\right{closing}", use, inside)


def _matrix(use: TexToken, stream: Stream) -> Tokens:
    opening, inside, _ = _enclosed(use, stream)
    kind = {"(": "p", "[": "b", "|": "v"}.get(opening, "")
    return _filled(rf"\begin{{{kind}matrix}}#1\end{{{kind}matrix}}", use, inside)


def _evaluation(use: TexToken, stream: Stream) -> Tokens:
    stream.take("*")
    inside = stream.until("|", stream.pop()) if stream.peek() in ("(", "[") else stream.argument(use)
    return _filled(r"\left.#1\right|", use, inside)


def _differential(use: TexToken, stream: Stream) -> Tokens:
    order = stream.option(past_spaces=False)
    return _filled(r"\mathrm{d}^{#1}", use, order) if order else _filled(r"\mathrm{d}", use)


def _derivative(sign: str, least: int, most: int) -> Callable[[TexToken, Stream], Tokens]:
    """`\\pdv{x}` acts on what follows, `\\pdv[2]{f}{x}` on `f`, and `\\pdv{f}{x}{y}` is mixed."""

    def rule(use: TexToken, stream: Stream) -> Tokens:
        stream.take("*")
        order = stream.option()
        arguments = [stream.argument(use) for _ in range(least)]
        while len(arguments) < most and stream.peek() == "{":
            arguments.append(stream.argument(use))
        if len(arguments) == 3:
            return _filled(rf"\frac{{{sign}^2#1}}{{{sign}#2{sign}#3}}", use, *arguments)
        power = "^{#3}" if order else ""
        operand = arguments[0] if len(arguments) == 2 else []
        return _filled(rf"\frac{{{sign}{power}#1}}{{{sign}#2{power}}}", use, operand, arguments[-1], order or [])

    return rule


_RULES: dict[str, Callable[[TexToken, Stream], Tokens]] = {
    **dict.fromkeys(("\\qty", "\\quantity"), _quantity),
    **dict.fromkeys(("\\mqty", "\\matrixquantity"), _matrix),
    **dict.fromkeys(("\\eval", "\\evaluated"), _evaluation),
    **dict.fromkeys(("\\dd", "\\differential"), _differential),
    **dict.fromkeys(("\\dv", "\\derivative"), _derivative(r"\mathrm{d}", 1, 2)),
    **dict.fromkeys(("\\pdv", "\\pderivative", "\\partialderivative"), _derivative(r"\partial", 1, 3)),
    **dict.fromkeys(("\\od", "\\dod", "\\tod", "\\odv"), _derivative(r"\mathrm{d}", 2, 2)),
    **dict.fromkeys(("\\pd", "\\dpd", "\\tpd"), _derivative(r"\partial", 2, 2)),
}
