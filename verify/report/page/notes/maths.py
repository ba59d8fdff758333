"""The tokens of a formula as MathML, spaced by TeX's rules. A command that is not known is shown by its name."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from verify.documents.source import SourceError
from verify.documents.tex.known import TEXT_IN_MATH, commands
from verify.documents.tex.tokens import Stream, TexToken, written
from verify.report.margin.rows import Tokens, environment, rows_of
from verify.report.markup import Content, joined, tag
from verify.report.page.notes import signs
from verify.report.page.notes.numbering import REFERRING
from verify.report.page.notes.signs import Kind
from verify.report.page.notes.wording import character

Refer = Callable[[str, str], Markup]  # from a command such as `\eqref`, and its labels

_DEEPEST = 60
_SHORTEST_RUN = 3  # atoms before a break
_PRIME = tag("mi", "′")
_SILENT = commands(
    """nonumber notag qedhere hline displaybreak allowbreak nobreak mathstrut strut protect small footnotesize
    scriptsize normalsize large Large tiny boldmath centering footnotemark right middle limits nolimits"""
)
_DROPS_AN_ARGUMENT = commands("label tag footnote color vspace vphantom cline raisetag")
_GAPS = commands("hspace mspace phantom hphantom")
_KEEPS_THE_LAST = {
    **dict.fromkeys(commands("textcolor href style class colorbox raisebox scalebox"), 1),
    **dict.fromkeys(commands("smash mathclap mathllap mathrlap lefteqn shoveleft shoveright vcenter ensuremath"), 0),
}
_CLASSES: dict[str, Kind] = {
    "\\mathop": "op", "\\mathbin": "bin", "\\mathrel": "rel", "\\mathord": "ord", "\\mathopen": "open",
    "\\mathclose": "close", "\\mathpunct": "punct", "\\mathinner": "inner",
}  # fmt: skip
_DECORATED = {f"\\{name}": name for name in ("overline", "underline", "boxed", "cancel")}
_STYLES = {"\\displaystyle": "true", "\\textstyle": "false", "\\scriptstyle": "false"}
_FRACTIONS = {"frac": None, "dfrac": "true", "cfrac": "true", "tfrac": "false", "nicefrac": "false", "sfrac": "false"}
_BINOMIALS = {"binom": None, "dbinom": "true", "tbinom": "false"}
_SIZED = re.compile(r"\\([bB]igg?)([lrm]?)")
_TALL = re.compile("<mfrac|<munder|<mtable|<msqrt|minsize|[∑∏∫]")
_SIDES: dict[str, Kind] = {"l": "open", "r": "close", "m": "rel"}
_TEXT_STYLES = {"\\textbf": "bold", "\\textit": "italic", "\\emph": "italic"}


@dataclass(frozen=True)
class _Atom:
    kind: Kind
    html: Markup = Markup()
    sign: str = ""  # of a bare operator, which carries the space before it
    limits: str = ""  # "display" or "always", where its scripts stand under and over it
    below: Markup | None = None
    above: Markup | None = None
    primes: int = 0


@dataclass(frozen=True)
class Typesetter:
    """Its methods raise a SourceError where a command lacks an argument."""

    refer: Refer
    font: str = ""
    is_script: bool = False
    depth: int = 0

    def wrapping(self, tokens: Tokens, goes_on: bool = False, is_large: bool = False) -> Markup:
        """Browsers do not wrap a formula, so it is cut into several at each relation or operation outside brackets."""
        runs: list[list[Markup]] = [[]]
        atoms, depth, bars = self._cell(tokens, goes_on), 0, 0
        for atom, html in zip(atoms, self._spaced(atoms), strict=True):
            depth += (atom.kind == "open") - (atom.kind == "close")
            bars += atom.kind == "ord" and atom.sign == "‖"
            if atom.kind in ("rel", "bin") and depth <= 0 and bars % 2 == 0 and len(runs[-1]) > _SHORTEST_RUN:
                runs.append([])
            runs[-1].append(html)
        return Markup("<wbr>").join(tag("math", run, displaystyle="true" if is_large else None) for run in runs)

    def cell(self, tokens: Tokens, goes_on: bool = False) -> Markup:
        return joined(self._spaced(self._cell(tokens, goes_on)))

    def _cell(self, tokens: Tokens, goes_on: bool) -> list[_Atom]:
        """One that `goes_on` from the cell before is spaced as if a term stood before it."""
        return [_Atom("ord")] * goes_on + self._atoms(Stream(tokens))

    def words(self, tokens: Tokens, style: str | None = None) -> list[Markup]:
        """Text within a formula, as elements of MathML."""
        stream, done, run = Stream(tokens), list[Markup](), list[Content]()
        while stream:
            token = stream.pop()
            if token.text in ("$", "\\("):
                inside = stream.until("$" if token.text == "$" else "\\)", token)
                done += [tag("mtext", run, class_=style), self._within(token, font="")._row(inside)]
                run = []
            elif token.text in REFERRING:
                run.append(self.refer(token.text, written(stream.argument(token))))
            elif token.text in _DROPS_AN_ARGUMENT or token.text in _GAPS or token.text == "\\textcolor":
                stream.argument(token)
            elif token.text not in ("{", "}", *TEXT_IN_MATH, *_TEXT_STYLES, *signs.SWITCHES, *_SILENT):
                is_space = token.text == " " or token.text in signs.SPACES.keys() - {"&"}
                run.append("\u00a0" if is_space else character(token.text) or token.text)
        return [*done, tag("mtext", run, class_=style)]

    def _within(self, token: TexToken, font: str | None = None, is_script: bool = False) -> Typesetter:
        if self.depth > _DEEPEST:
            raise SourceError(token.span, "this is nested too deeply to be shown")
        return Typesetter(self.refer, self.font if font is None else font, self.is_script or is_script, self.depth + 1)

    def _row(self, tokens: Tokens) -> Markup:
        parts = [*self._spaced(self._atoms(Stream(tokens)))]
        return parts[0] if len(parts) == 1 else tag("mrow", parts)

    def _argument(self, owner: TexToken, stream: Stream, is_script: bool = False) -> Markup:
        inner = self._within(owner, is_script=is_script)
        if stream.peek().startswith("\\") and stream.peek() not in signs.SWITCHES:  # as in `x^\mathrm{T}`
            return tag("mrow", inner._spaced(inner._next(stream.pop(), stream)))
        return inner._row(stream.argument(owner))

    def _atoms(self, stream: Stream, closing: str | None = None) -> list[_Atom]:
        atoms: list[_Atom] = []
        while (text := stream.peek()) not in ("", closing):
            token = stream.pop()
            if text in ("^", "_", "'"):
                atoms.append(self._scripted(atoms.pop() if atoms else _Atom("ord", tag("mrow")), token, stream))
            elif text in ("\\limits", "\\nolimits") and atoms:
                atoms[-1] = replace(atoms[-1], limits="always" if text == "\\limits" else "")
            elif text in signs.SWITCHES:
                atoms += self._within(token, signs.FONTS[text])._atoms(stream, closing)
            elif text in _STYLES:
                rest = self._spaced(self._within(token)._atoms(stream, closing))
                atoms.append(_Atom("ord", tag("mstyle", rest, displaystyle=_STYLES[text])))
            elif text in ("\\over", "\\choose", "\\atop"):
                above, below = self._spaced(atoms), self._spaced(self._within(token)._atoms(stream, closing))
                return [_fraction(tag("mrow", above), tag("mrow", below), text[1:], None)]
            else:
                atoms += self._next(token, stream)
        return atoms

    def _scripted(self, base: _Atom, token: TexToken, stream: Stream) -> _Atom:
        if token.text == "'":
            return replace(base, primes=base.primes + 1)
        if (base.above if token.text == "^" else base.below) is not None:
            base = _Atom(base.kind, _element(base, 0))
        script = self._argument(token, stream, is_script=True)
        if token.text == "^" and script in (_PRIME, tag("mrow", _PRIME)):
            return replace(base, primes=base.primes + 1)
        return replace(base, above=script) if token.text == "^" else replace(base, below=script)

    def _next(self, token: TexToken, stream: Stream) -> list[_Atom]:
        text = token.text
        if text == "{":
            return [_Atom("ord", self._within(token)._row(stream.until("}", token)))]
        if text in signs.SPACES:
            return [_space(signs.SPACES[text])]
        if text in _SILENT or text in ("}", "$", "\\\\"):
            return []
        if text.startswith("\\") and (atoms := self._command(token, stream)) is not None:
            return atoms
        sign, kind = signs.sign_of(text) or ("", "ord")
        if not sign:
            return [_Atom("ord", tag("mtext", text, class_="raw"))]
        if text == "|" and (second := stream.take("|", past_spaces=False)):
            return self._next(second._replace(text="\\|"), stream)
        if kind != "ord" or sign in "|‖/.":
            return [_Atom(kind, sign=sign, limits="display" * (kind == "op" and sign not in "∫∬∭∮"))]
        return [_Atom("ord", self._letter(sign))]

    def _letter(self, sign: str) -> Markup:
        if self.font not in ("", "UPRIGHT"):
            sign = signs.in_font(sign, self.font)
        is_upright = self.font == "UPRIGHT" or "Α" <= sign <= "Ω" or sign == "∇"
        return tag("mn" if sign.isdecimal() else "mi", sign, mathvariant="normal" if is_upright else None)

    def _command(self, token: TexToken, stream: Stream) -> list[_Atom] | None:
        """None for one that takes no argument and is no word."""
        text, name = token.text, token.text[1:]
        if text in signs.FONTS:
            inner = self._within(token, signs.FONTS[text])
            is_bare = stream.peek() in signs.FONTS
            atoms = inner._next(stream.pop(), stream) if is_bare else inner._atoms(Stream(stream.argument(token)))
            return atoms if len(atoms) == 1 else [_Atom("ord", tag("mrow", self._spaced(atoms)))]
        if text in _DROPS_AN_ARGUMENT or text in _GAPS:
            stream.take("*")
            stream.argument(token)
            return [_space(18)] * (text in _GAPS)
        if text in ("\\kern", "\\mkern", "\\hskip", "\\mskip"):
            length = ""
            while stream.peek() and not re.search(r"[a-z]{2}", length):
                length += stream.pop().text
            return []
        if text in _KEEPS_THE_LAST:
            for _ in range(_KEEPS_THE_LAST[text]):
                stream.argument(token)
            stream.option(past_spaces=False)
            return self._within(token)._atoms(Stream(stream.argument(token)))
        if text in signs.FUNCTIONS:
            return [_operator(tag("mi", name), name)]
        if text == "\\operatorname":
            is_starred, word = stream.take("*"), stream.argument(token)
            name = "lim" if is_starred else "".join(each.text for each in word if each.text.isalpha())
            return [_operator(self._within(token, "UPRIGHT")._row(word), name)]
        if text in ("\\bmod", "\\mod", "\\pmod"):
            gap, mod = _space(9), _operator(tag("mi", "mod"), "")
            modulus = self._argument(token, stream) if text == "\\pmod" else None
            return [gap, _fenced("(", [mod.html, _space(6).html, modulus], ")") if modulus else mod]
        if text == "\\not" and stream.peek() and (found := signs.sign_of(stream.peek())):
            stream.pop()
            return [_Atom("rel", sign=unicodedata.normalize("NFC", found[0] + "\u0338"))]
        atom = self._bracket(token, stream) or self._structure(token, stream)
        return [atom] if atom else None

    def _bracket(self, token: TexToken, stream: Stream) -> _Atom | None:
        if sized := _SIZED.fullmatch(token.text):
            sign, size = _delimiter(stream), f"{signs.SIZES[sized[1]]}em"
            kind = _SIDES.get(sized[2]) or (signs.sign_of(sign) or ("", "ord"))[1]
            return _Atom(kind, tag("mrow", _fence(sign, minsize=size, maxsize=size)))
        if token.text not in ("\\left", "\\mleft"):
            return None
        opening, body, depth = _delimiter(stream), list[TexToken](), 0
        parts: list[Content] = []
        while stream and not (stream.peek(past_spaces=False) in ("\\right", "\\mright") and not depth):
            body.append(stream.pop())
            depth += (body[-1].text in ("\\left", "\\mleft")) - (body[-1].text in ("\\right", "\\mright"))
            if body[-1].text == "\\middle" and not depth:
                parts += [self._within(token)._row(body[:-1]), _fence(_delimiter(stream))]
                body = []
        closing = _delimiter(stream) if stream and stream.pop() else "."
        return _fenced(opening, [*parts, self._within(token)._row(body)], closing)

    def _structure(self, token: TexToken, stream: Stream) -> _Atom | None:
        text, name = token.text, token.text[1:]

        def argument(is_script: bool = False) -> Markup:
            return self._argument(token, stream, is_script)

        if name in _FRACTIONS or name in _BINOMIALS:
            style = (_FRACTIONS | _BINOMIALS)[name]
            return _fraction(argument(), argument(), "over" if name in _FRACTIONS else "choose", style)
        if text == "\\sqrt":
            index = stream.option()
            root = tag("mroot", argument(), self._within(token)._row(index)) if index else tag("msqrt", argument())
            return _Atom("ord", root)
        if text in signs.ACCENTS or text in signs.WIDE_ACCENTS:
            is_wide = text in signs.WIDE_ACCENTS
            accent = tag("mo", (signs.ACCENTS | signs.WIDE_ACCENTS)[text], stretchy=str(is_wide).lower(), class_=name)
            return _Atom("ord", tag("mover", argument(), accent, accent="true"))
        if text in _DECORATED:
            return _Atom("ord", tag("mrow", argument(), class_=name))
        if text in ("\\underbrace", "\\overbrace"):
            element, brace = ("munder", "⏟") if text == "\\underbrace" else ("mover", "⏞")
            return _Atom("inner", tag(element, argument(), tag("mo", brace, stretchy="true")), limits="always")
        if text in ("\\overset", "\\stackrel", "\\underset"):
            script, base = argument(is_script=True), self._within(token)._atoms(Stream(stream.argument(token)))
            kind = "rel" if text == "\\stackrel" else base[0].kind if len(base) == 1 else "ord"
            element = "munder" if text == "\\underset" else "mover"
            return _Atom(kind, tag(element, tag("mrow", self._spaced(base)), script))
        if text in signs.ARROWS:
            below, arrow = stream.option() or [], tag("mo", signs.ARROWS[text], stretchy="true", lspace=0, rspace=0)
            return _Atom("rel", tag("munderover", arrow, self._within(token)._row(below), argument(is_script=True)))
        if text in _CLASSES:
            return _Atom(_CLASSES[text], argument(), limits="display" * (text == "\\mathop"))
        if text in TEXT_IN_MATH or text in _TEXT_STYLES:
            return _Atom("ord", tag("mrow", self.words(stream.argument(token), _TEXT_STYLES.get(text))))
        if text in REFERRING:
            return _Atom("ord", tag("mtext", self.refer(text, written(stream.argument(token)))))
        if text == "\\substack":
            return _Atom("ord", self._within(token)._table("subarray", "c", stream.argument(token)))
        if text == "\\begin":
            name = written(stream.argument(token))
            table = self._within(token)._table(name, *environment(name, token, stream))
            fences = signs.FENCES.get(name.rstrip("*"), "..")
            return _fenced(fences[0], table, fences[1])
        return None

    def _table(self, name: str, columns: str, body: Tokens) -> Markup:
        rows = [row for row in rows_of(body) if row.tokens]
        sides = alignment(name, columns, max((len(row.cells) for row in rows), default=0))
        cells = (
            [
                tag("mtd", self.cell(cell, side == "on"), class_=side)
                for cell, side in zip(row.cells, sides, strict=False)
            ]
            for row in rows
        )
        is_large = "true" if re.match("align|split|gather|dcases|eqnarray", name) else None
        style = "limits" if name in ("subarray", "smallmatrix") else None
        return tag("mtable", (tag("mtr", row) for row in cells), displaystyle=is_large, class_=style)

    def _spaced(self, atoms: Sequence[_Atom]) -> Iterator[Markup]:
        """One element for each atom."""
        solid = [atom.kind for atom in atoms if atom.kind != "space"]
        before: Kind | None = None
        count = 0
        for atom in atoms:
            if atom.kind == "space":
                yield atom.html
                continue
            count += 1
            kind, is_last = atom.kind, solid[count : count + 1] in (["rel"], ["close"], ["punct"])
            if kind == "bin" and (is_last or before in (None, "bin", "op", "rel", "open", "punct")):
                kind = "ord"
            yield _element(atom, _gap(before, kind, self.is_script) if before else 0)
            before = kind


def alignment(name: str, columns: str, count: int) -> list[str]:
    """For each column a class of the style sheet. One that goes "on" is the right half of a pair."""
    name = name.rstrip("*")
    if name.endswith("eqnarray"):
        columns = "rcl"
    if re.search("align|split", name) or (count > 1 and re.match("$|equation|gather|multline|displaymath", name)):
        return ["on" if at % 2 else "right" for at in range(count)]
    letters = "l" * count if name.endswith("cases") else re.sub(r"\{[^{}]*\}|[^lcrp]", "", columns)
    return [{"l": "left", "p": "left", "r": "right"}.get(letter, "centre") for letter in letters.ljust(count)[:count]]


def _gap(left: Kind, right: Kind, is_script: bool) -> int:
    """In eighteenths of an em, as in chapter 18 of the TeXbook."""
    if (left == "op" and right in ("ord", "op")) or (right == "op" and left in ("ord", "close", "inner")):
        return 3
    if is_script or left == "open" or (right == "close" and left != "punct"):
        return 0
    if left == "punct":
        return 3
    if "rel" in (left, right):
        return 0 if left == right or right == "punct" else 5
    return 4 if "bin" in (left, right) else 3 if "inner" in (left, right) else 0


def _space(eighteenths: int) -> _Atom:
    return _Atom("space", tag("mspace", width=_length(eighteenths)))


def _length(eighteenths: int) -> str:
    return f"{eighteenths / 18:.2g}em" if eighteenths else "0"


def _element(atom: _Atom, gap: int) -> Markup:
    above, below, html = atom.above, atom.below, atom.html
    if atom.sign:
        movable = "false" if atom.limits == "always" else None
        stretchy = "false" if atom.kind not in ("bin", "punct") and atom.sign != "=" else None
        html = tag("mo", atom.sign, lspace=_length(gap), rspace=0, stretchy=stretchy, movablelimits=movable)
    if atom.primes:  # the font's are raised already
        html = tag("mrow", html, [_PRIME] * atom.primes)
    if above is not None or below is not None:
        names = ("munder", "mover", "munderover") if atom.limits else ("msub", "msup", "msubsup")
        html = tag(names[(above is not None) + (above is not None and below is not None)], html, below, above)
    return tag("mrow", _space(gap).html, html) if gap and not atom.sign else html


def _operator(word: Markup, name: str) -> _Atom:
    if name not in signs.WITH_LIMITS:
        return _Atom("op", word)
    return _Atom("op", tag("mo", word.striptags(), movablelimits="true", lspace=0, rspace=0), limits="display")


def _fraction(above: Markup, below: Markup, kind: str, is_large: str | None) -> _Atom:
    fraction = tag("mfrac", above, below, linethickness=None if kind == "over" else 0, displaystyle=is_large)
    return _fenced("(", fraction, ")") if kind == "choose" else _Atom("ord", fraction)


def _delimiter(stream: Stream) -> str:
    text = stream.pop().text if stream.peek() else "."
    return {"<": "⟨", ">": "⟩"}.get(text) or (signs.sign_of(text) or ".")[0]


def _fence(sign: str, stretches: bool = True, **size: str) -> Markup | None:
    stretchy = str(stretches).lower()
    return None if sign == "." else tag("mo", sign, stretchy=stretchy, symmetric="true", lspace=0, rspace=0, **size)


def _fenced(opening: str, content: Content, closing: str) -> _Atom:
    """Browsers stretch a bar to twice its height for the least excess, so only what is tall stretches one."""
    html = joined(content)
    stretches = bool(_TALL.search(html))
    return _Atom("ord", tag("mrow", _fence(opening, stretches), html, _fence(closing, stretches)))
