"""Tokens to atoms: each macro with its arguments, in one spelling, and without what a reader does not see."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.limits import MAX_FORMULA_NESTING
from verify.documents.source import SourceError, Span, between
from verify.documents.tex.tokens import Stream, TexToken, written
from verify.language.latex.parsing import spaces, wording
from verify.language.latex.parsing import vocabulary as words
from verify.language.latex.parsing.atom import Atom, solid, too_deep, touches
from verify.language.latex.parsing.numerals import with_numerals
from verify.language.latex.parsing.pasted import respelt
from verify.language.latex.parsing.tree import AS, IID, INDEPENDENTLY, LATTICE

_LENGTH = re.compile(r"\s*-?[\d.]+\s*[a-z]{2}\s*")
_PAIRS = {("<", "="): "<=", (">", "="): ">=", (":", "="): ":=", ("=", ":"): "=:", ("=", "="): "="}
_NEGATED = {"=": "!=", "in": "not in", "<": "≮", "<=": "≰", ">": "≯", ">=": "≱"}
_DEFINING = ("def", "Delta", "defn")
_TENDS = ("\\to", "\\rightarrow", "\\longrightarrow", "→", "\\downarrow", "\\uparrow")
_DRAWN = {"iid": IID, "ind": INDEPENDENTLY, "indep": INDEPENDENTLY, "independent": INDEPENDENTLY}
_OPERATOR_NAME = re.compile(r"(arg)?(min|max|sup|inf)|(min|max)imi[sz]e|lim(sup|inf)?", re.I)


def read_atoms(tokens: list[TexToken], font: str = "", depth: int = 0) -> tuple[Atom, ...]:
    return _Reader(tokens, font, depth).until_end(None)


class _Reader:
    def __init__(self, tokens: list[TexToken], font: str, depth: int) -> None:
        self.stream, self.font, self.depth = Stream(tokens), font, depth

    def until_end(self, environment: Atom | None) -> tuple[Atom, ...]:
        atoms: list[Atom] = []
        while self.stream.peek():
            token = self.stream.pop()
            if token.text == "\\end":
                name = written(self.stream.argument(token)).strip()
                if environment is None or name != environment.text:
                    raise SourceError(token.span, f"`\\end{{{name}}}` ends nothing: check it against its `\\begin`")
                return _fused(atoms)
            if token.text in ("\\over", "\\choose"):
                below = self._nested(token, environment)
                kind = "fraction" if token.text == "\\over" else "binomial"
                return (Atom(kind, "", _reach(token.span, [*atoms, *below]), parts=(_fused(atoms), below)),)
            atoms += self._atoms(token)
        if environment:
            raise SourceError(environment.span, f"this is never closed: add `\\end{{{environment.text}}}`")
        return _fused(atoms)

    def _deeper(self, owner: TexToken) -> int:
        if self.depth >= MAX_FORMULA_NESTING:
            raise too_deep(owner.span)
        return self.depth + 1

    def _nested(self, owner: TexToken, environment: Atom | None) -> tuple[Atom, ...]:
        font, self.depth = self.font, self._deeper(owner)
        atoms = self.until_end(environment)
        self.font, self.depth = font, self.depth - 1
        return atoms

    def _argument(self, owner: TexToken, font: str | None = None) -> tuple[Atom, ...]:
        """A macro that stands for an argument brings its own arguments along, as in `x^\\mathrm{T}`."""
        font = self.font if font is None else font
        if self.stream.peek() in ("", "}", "{", "^", "_", "&", "\\\\"):
            if self.stream.peek() not in ("", "}", "{"):
                raise SourceError(owner.span, f"`{owner.text}` lacks an argument: add it in braces")
            return read_atoms(self.stream.argument(owner), font, self._deeper(owner))
        outer, self.font, self.depth = self.font, font, self._deeper(owner)
        atoms = _fused(self._atoms(self.stream.pop())) or self._argument(owner)
        self.font, self.depth = outer, self.depth - 1
        return atoms

    def _made(self, kind: str, text: str, token: TexToken, *parts: tuple[Atom, ...]) -> list[Atom]:
        return [Atom(kind, text, _reach(token.span, [atom for part in parts for atom in part]), parts=parts)]

    def _atoms(self, token: TexToken) -> list[Atom]:
        text = token.text
        if (spelt := respelt(token, self.stream)) is not None:
            self.stream.push(spelt)
            return self._atoms(self.stream.pop()) if spelt else []
        if text == "(" and self.stream.peek(past_spaces=False) == "\\#":  # bookdown's label, `(\#eq:name)`
            self.stream.until(")", token)
            return []
        if text == "{":
            inside = read_atoms(self.stream.until("}", token), self.font, self._deeper(token))
            if len(inside) == 1 and inside[0].is_("separator", ","):
                return [replace(inside[0], side="braced")]
            is_a_transpose = len(inside) == 1 and inside[0].is_("script", "^") and _is_a_transpose(inside[0].parts[0])
            return list(inside) if is_a_transpose else self._group(token, inside)
        if text == "}":
            raise SourceError(token.span, "`}` closes nothing: remove it, or write `\\}`")
        if text in ("^", "_"):
            return self._made("script", text, token, self._argument(token))
        if text == "&":
            return [Atom("column", text, token.span)]
        if text.startswith("\\") or text == "~":
            atoms = self._layout(token)
            atoms = self._decoration(token) if atoms is None else atoms
            atoms = self._construct(token) if atoms is None else atoms
            if atoms is not None:
                return atoms
        return [self._plain(token)]

    def _plain(self, token: TexToken) -> Atom:
        found = words.classify(token.text)
        if found is None:
            return Atom("unread", f"the macro `{token.text}` is not known: define it with `\\newcommand`", token.span)
        kind, text, font = found
        atom = Atom(kind, text, token.span, font or self.font, side=words.DIRECTED_BARS.get(token.text, ""))
        if token.text in ("\\vee", "\\wedge", "∨", "∧"):
            return replace(atom, font=LATTICE)
        # These fonts have only capitals, so the `w` of `\mathcal{L(w)}` is the plain one.
        return _in_its_font(atom, self.font) if text[0].isupper() and self.font != "underlined" else atom

    def _group(self, token: TexToken, inside: Sequence[Atom]) -> list[Atom]:
        alone = len(inside) == 1 and inside[0].kind not in ("script", "digit", "number")
        return list(inside) if alone else self._made("group", "", token, tuple(inside))

    def _layout(self, token: TexToken) -> list[Atom] | None:
        text, stream = token.text, self.stream
        if text in words.IGNORED:
            return []
        if text in words.INVISIBLE:
            stream.take("*")
            stream.option()
            stream.argument(token)
            return []
        if text in ("\\phantom", "\\hphantom"):
            return [Atom("space", " ", token.span)] if stream.argument(token) else []
        if text == "\\tag":
            stream.take("*")
            return [_note(token, stream.argument(token), "")]
        if text in ("\\eqno", "\\leqno"):
            number: list[TexToken] = []
            while stream.peek(past_spaces=False) not in ("", "\\end", *words.ROW_ENDS):
                number.append(stream.pop())
            return [_note(token, number, "")]
        if text in words.THIN_SPACES or text in words.WIDE_SPACES:
            return [Atom("gap" if text in words.WIDE_SPACES else "space", text, token.span)]
        if text in (*spaces.BRACED, *spaces.BARE):
            return spaces.space_of(token, stream)
        if text in ("\\vdotswithin", "\\shortvdotswithin"):
            stream.take("*")
            stream.argument(token)
            dots, row = Atom("symbol", "…", token.span), Atom("row", "\\\\", token.span)
            return [dots] if text == "\\vdotswithin" else [dots, row]
        if text in words.ROW_ENDS:
            stream.take("*", past_spaces=False)
            self._skip_option(_LENGTH)
            return [Atom("row", text, token.span)]
        if text in ("\\intertext", "\\shortintertext"):
            return [_note(token, stream.argument(token), "between rows"), Atom("row", text, token.span)]
        return self._delimiter(token) if text in words.SIZES else None

    def _skip_option(self, pattern: re.Pattern[str]) -> None:
        """Skips square brackets, unless they hold mathematics."""
        if opening := self.stream.take("["):
            taken = [opening]
            while self.stream and taken[-1].text != "]" and len(taken) < 12:
                taken.append(self.stream.pop())
            if not (taken[-1].text == "]" and pattern.fullmatch(written(taken[1:-1]))):
                self.stream.push(taken)

    def _delimiter(self, size: TexToken) -> list[Atom]:
        inside = self._argument(size)
        if len(inside) != 1:
            return self._group(size, inside)
        atom, side = replace(inside[0], span=between(size.span, inside[0].span)), words.SIZES[size.text]
        if atom.is_("stop"):
            return [replace(atom, kind="blank", side=side)]
        if atom.is_("relation", "<", ">"):
            return [replace(atom, kind="open", text="⟨") if atom.text == "<" else replace(atom, kind="close", text="⟩")]
        return [replace(atom, side=side or atom.side)]

    def _decoration(self, token: TexToken) -> list[Atom] | None:
        text = token.text
        if text in words.FONT_SWITCHES:
            self.font = words.FONT_SWITCHES[text]
            return []
        if text in words.FONTS:
            font = words.FONTS[text]
            is_kept = self.font in ("bold", *words.OWN_FONTS) and font not in words.OWN_FONTS
            inside = self._argument(token, self.font if is_kept else font)
            if all(atom.kind == "script" for atom in inside[1:]):
                inside = (*(_in_its_font(atom, font) for atom in inside[:1]), *inside[1:])
            if text == "\\overrightarrow" and sum(atom.kind == "letter" for atom in inside) > 1:
                return self._made("accent", "arrow", token, inside)
            return self._group(token, inside)
        if text in words.TEXTS:
            return self._text(token)
        if text in words.SCALED_BOXES:
            for _ in range(words.SCALED_BOXES[text]):
                self.stream.argument(token)
            return self._text(token)
        if text in words.ACCENTS:
            return self._made("accent", words.ACCENTS[text], token, self._argument(token))
        if text in ("\\textcolor", "\\colorbox"):
            self.stream.option()
            self.stream.argument(token)
            return self._group(token, self._argument(token))
        if text in words.BRACES:
            inside = self._argument(token)
            label = self._argument(self.stream.pop()) if self.stream.peek() in ("^", "_") else ()
            states = bool(label) and label[0].kind == "relation" and label[0].text not in (":=", "=:")
            said = [Atom("note", "", token.span, parts=((*self._group(token, inside), *label),))] if states else []
            prose = " ".join(atom.text for atom in label if atom.kind == "text")
            if not states and wording.sets_a_condition(prose, any(atom.kind == "relation" for atom in label)):
                said = [Atom("note", f"if {prose}", token.span)]
            return [*self._group(token, inside), *said]
        if text in words.STRIKES:
            return self._struck_out(token, self._argument(token))
        if text == "\\mathop":
            return self._operator(token)
        if text in words.TAKE_AN_OPTION:
            self._skip_option(re.compile("[tblr]*"))
        return self._wrapped(token, self._argument(token)) if text in words.WRAPPERS else None

    def _wrapped(self, token: TexToken, inside: Sequence[Atom]) -> list[Atom]:
        """A sign stays one, whatever spaces and labels are wrapped up with it."""
        return list(inside) if _is_a_sign(solid(inside)) else self._group(token, inside)

    def _operator(self, token: TexToken) -> list[Atom]:
        """`\\mathop{=}\\limits^{a}` is how TeX itself puts a label on a sign."""
        inside = self._argument(token)
        if not _is_a_sign(inside):
            return _as_an_operator(inside) or self._group(token, inside)
        atoms = list(inside)
        scripts = ("^", "_") if self.stream.take("\\limits") else ("^",)
        while self.stream.peek() in scripts:
            atoms[:1] = _labelled(token, atoms[0], self.stream.argument(self.stream.pop()))
        return atoms

    def _struck_out(self, token: TexToken, inside: Sequence[Atom]) -> list[Atom]:
        """A term that cancels is still there, but a relation that is struck out is denied."""
        content = solid(inside)
        if len(content) == 1 and content[0].kind == "relation":
            return [_denied(content[0].text, token.span)]
        if any(atom.kind in ("relation", "separator", "text") for atom in content):
            return [Atom("unread", "a statement that is struck out is not read: remove it, or negate it", token.span)]
        return self._group(token, inside)

    def _text(self, token: TexToken) -> list[Atom]:
        """Words, and the formulas between `$` signs among them."""
        inside = Stream(self.stream.argument(token))
        atoms: list[Atom] = []
        while inside:
            prose: list[TexToken] = []
            while inside and inside.peek(past_spaces=False) not in ("$", "\\("):
                prose.append(inside.pop())
            atoms += self._words(prose, token)
            if inside:
                opening = inside.pop()
                formula = inside.until("$" if opening.text == "$" else "\\)", opening)
                atoms += read_atoms(formula, "", self._deeper(token))
        return atoms

    def _words(self, prose: list[TexToken], owner: TexToken) -> list[Atom]:
        shown = "".join(_as_prose(token) for token in _without_keys(prose))
        span = between(owner.span, prose[-1].span) if prose else owner.span
        font = "bold" if self.font == "bold" else words.TEXTS.get(owner.text, "upright")
        if len(shown.strip()) > 1 or (shown.strip().isalpha() and not shown.isascii()):
            kind = "number" if re.fullmatch(r"\d+(\.\d+)?", shown, re.ASCII) else "text"
            return [Atom(kind, shown, span, "text" if font == "upright" and kind == "text" else font)]
        if not shown.strip():
            return [Atom("space", " ", span)] if shown else []
        return [replace(atom, font=font) for atom in _fused([self._plain(TexToken(shown.strip(), span))])]

    def _construct(self, token: TexToken) -> list[Atom] | None:
        text = token.text
        if text in words.FRACTIONS or text in words.BINOMIALS:
            kind = "fraction" if text in words.FRACTIONS else "binomial"
            return self._made(kind, "", token, self._argument(token), self._argument(token))
        if text in words.WORDS:
            return [Atom("word", text[1:], token.span, "operator")]
        if text in words.STRETCHED:
            below, above = self.stream.option(), self.stream.argument(token)
            sign = self._plain(token._replace(text=words.STRETCHED[text]))
            if not (above and below):
                return self._labelled(token, sign, above or below or [])
            return [*_labelled(token, sign, above), _note(token, below, "on a relation")]
        match text:
            case "\\sqrt":
                degree = self.stream.option()
                degrees = [read_atoms(degree, self.font, self._deeper(token))] if degree else []
                return self._made("root", "", token, self._argument(token), *degrees)
            case "\\operatorname":
                self.stream.take("*")
                name = self.stream.argument(token)
                if any(words.FONTS.get(part.text) in words.OWN_FONTS for part in name):
                    return self._group(token, read_atoms(name, "", self._deeper(token)))
                shown = "".join(_as_prose(part) for part in name).replace(" ", "")
                return [Atom("word", shown, between(token.span, name[-1].span), "operator")] if shown else []
            case "\\overset" | "\\stackrel" | "\\underset":
                return self._stacked(token)
            case "\\not":
                return [_denied("".join(atom.text for atom in self._argument(token)), token.span)]
            case "\\substack":
                rows = self._argument(token)
                return [replace(atom, kind="separator", text=",") if atom.is_("row") else atom for atom in rows]
            case "\\eqalign" | "\\displaylines":
                return self._made("environment", "aligned", token, self._argument(token))
            case "\\begin":
                return self._environment(token)
        return None

    def _stacked(self, token: TexToken) -> list[Atom]:
        note = self.stream.argument(token)
        base = self._argument(token)
        if _is_a_sign(solid(base)):
            return [*self._labelled(token, solid(base)[0], note), *(atom for atom in base if atom.kind == "note")]
        script = read_atoms(note, "", self._deeper(token))
        return [
            *(_as_an_operator(base) or base),
            *self._made("script", "_" if token.text == "\\underset" else "^", token, script),
        ]

    def _labelled(self, owner: TexToken, sign: Atom, label: list[TexToken]) -> list[Atom]:
        """The `k \\to \\infty` on an arrow is a formula, and other labels are words."""
        if sign.text != "→" or not any(part.text in _TENDS for part in label):
            return _labelled(owner, sign, label)
        approach = self._made("script", "_", owner, read_atoms(label, "", self._deeper(owner)))
        return [sign, Atom("mark", AS, owner.span), *approach]

    def _environment(self, token: TexToken) -> list[Atom]:
        name = self.stream.argument(token)
        opening = Atom("environment", written(name).strip(), between(token.span, (name or [token])[-1].span))
        kind = opening.text.rstrip("*")
        if kind not in (*words.ROWS, *words.MATRICES, *words.CASES, "vmatrix", "Vmatrix", "Bmatrix"):
            raise SourceError(opening.span, f"the environment `{opening.text}` is not read: write `aligned`")
        self._skip_option(re.compile("[tbclr]"))
        if kind in words.TAKE_COLUMNS:
            self.stream.argument(token)
        return self._made("environment", kind, token, self._nested(token, opening))


def _is_a_transpose(script: Sequence[Atom]) -> bool:
    """That of `A{^\\top}`. Another script in braces of its own may belong to what follows it."""
    return [atom.text for atom in script] == ["⊤"]


def _is_a_sign(atoms: Sequence[Atom]) -> bool:
    return len(atoms) == 1 and (atoms[0].is_("relation") or atoms[0].is_("separator", "implies", "iff"))


def _labelled(owner: TexToken, sign: Atom, label: list[TexToken]) -> list[Atom]:
    words = "".join(_as_prose(part) for part in label).strip(" .")
    if sign.text == "∼" and (drawn := _DRAWN.get(re.sub(r"\W", "", words).lower())):
        return [replace(sign, text=drawn, span=_reach(owner.span, [sign]))]
    if sign.text == "∼" and label and not words.startswith("("):  # it may say "asymptotically", or "under H_0"
        return [replace(sign, text="∼ with this label", span=_reach(owner.span, [sign]))]
    defines = sign.text == "=" and (words in _DEFINING or written(label) in ("\\Delta", "\\triangle"))
    sign = replace(sign, text=":=" if defines else sign.text, span=_reach(owner.span, [sign]))
    return [sign] if defines else [sign, _note(owner, label, "on a relation")]


def _as_an_operator(atoms: Sequence[Atom]) -> list[Atom]:
    """What carries limits, where it spells a name: `argmin` or `arg\\max`. The `dx` of `\\mathop{dx}` is none."""
    content = solid(atoms)
    name = "".join(atom.text for atom in content)
    if len(content) > 1 and all(atom.is_("word") for atom in content):
        return content  # as if they stood in no braces, so that the limits are those of the last
    spell = (atom.is_("word") or (atom.is_("letter") and len(atom.text) == 1 and not atom.font) for atom in content)
    if len(content) > 2 and all(spell) and _OPERATOR_NAME.fullmatch(name):
        return [Atom("word", name, _reach(content[0].span, content), "operator")]
    return []


def _in_its_font(atom: Atom, font: str) -> Atom:
    if atom.kind == "accent" and len(atom.parts[0]) == 1:
        return replace(atom, parts=((_in_its_font(atom.parts[0][0], font),),))
    if atom.kind != "letter" or font not in words.OWN_FONTS or atom.text.endswith(f"_{words.OWN_FONTS[font]}"):
        return atom
    is_a_set_of_numbers = font == "blackboard" and atom.text in ("R", "N", "Z")
    return replace(atom, text=atom.text if is_a_set_of_numbers else f"{atom.text}_{words.OWN_FONTS[font]}", font=font)


def _denied(relation: str, span: Span) -> Atom:
    return Atom("relation", _NEGATED.get(relation, f"negated {relation}"), span)


def _note(owner: TexToken, content: Sequence[TexToken], place: str) -> Atom:
    """Words that stand beside the formula. `remarks` decides whether they can be left out."""
    text = "".join(_as_prose(token) + " " * token.text[1:].isalpha() for token in _without_keys(content))
    return Atom("note", text, owner.span, side=place)


def _without_keys(tokens: Sequence[TexToken]) -> Iterator[TexToken]:
    """The key in `\\ref{lem:if}` is not printed, so its words say nothing."""
    stream = Stream(list(tokens))
    while stream:
        token = stream.pop()
        if token.text in words.REFERENCES:
            stream.option()
            stream.argument(token)
            token = TexToken("[#]", token.span)
        yield token


def _as_prose(token: TexToken) -> str:
    if token.text in words.THIN_SPACES or token.text in words.WIDE_SPACES:
        return " "
    silent = token.text in ("{", "}") or any(token.text in table for table in (words.FONTS, words.TEXTS))
    return "" if silent or token.text in words.FONT_SWITCHES else token.text.replace("\\_", "_")


def _reach(span: Span, atoms: Sequence[Atom]) -> Span:
    """The least span that holds `span` and the atoms."""
    spans = [span, *(atom.span for atom in atoms)]
    first = min(spans, key=lambda each: (each.line, each.column))
    return between(first, max(spans, key=lambda each: (each.end_line, each.end_column)))


def _fused(atoms: Sequence[Atom]) -> tuple[Atom, ...]:
    """Digits as numbers, `...` as dots, `<=` as one sign, two thin spaces as a gap, and bare Chinese as one text."""
    fused: list[Atom] = []
    for atom in with_numerals(atoms):
        kind, text = _fusion(fused[-1], atom) if fused else ("", "")
        if kind:
            fused[-1] = replace(fused[-1], kind=kind, text=text, span=between(fused[-1].span, atom.span))
        else:
            fused.append(atom)
    return tuple(fused)


def _fusion(last: Atom, atom: Atom) -> tuple[str, str]:
    if last.kind == atom.kind == "space" and " " not in (last.text, atom.text) and {last.text, atom.text} != {"\\,"}:
        return "gap", last.text
    if last.kind == atom.kind == "text" and not (last.text + atom.text).isascii():
        return "text", last.text + atom.text
    if last.text in (".", "…") and atom.text in (".", "…") and not (last.text == "…" and _is_macro(last, atom)):
        return "symbol", "…"
    if last.kind == atom.kind == "relation" and {last.text, atom.text} <= {"⊥", "⟂"}:
        return "relation", "⫫"
    if {last.kind, atom.kind} <= {"relation", "separator"} and (last.text, atom.text) in _PAIRS:
        if last.text == ">" and not touches(last, atom):  # the end of `<u, v> = 0`
            return "", ""
        return "relation", _PAIRS[last.text, atom.text]
    return "", ""


def _is_macro(dots: Atom, following: Atom) -> bool:
    """Whether a full stop follows `\\dots`, where it ends the sentence."""
    return following.text == "." and dots.span.end_column - dots.span.column > 3
