"""A formula's text to its untyped tree. It takes more than has a meaning, so that the refusal can name the part."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import cast

from verify.documents.limits import MAX_FORMULA_NESTING, MAX_NESTING
from verify.documents.source import SourceError, Span, between
from verify.documents.tex.formulas import expand
from verify.documents.tex.macros import Macros
from verify.language.latex.parsing.atom import Atom, solid, split, too_deep, touches
from verify.language.latex.parsing.atoms import read_atoms
from verify.language.latex.parsing.bars import no_partner, with_bars_paired
from verify.language.latex.parsing.brackets import nested
from verify.language.latex.parsing.damage import with_broken_sides_unread
from verify.language.latex.parsing.escapes import without_doubled_backslashes
from verify.language.latex.parsing.layout import one_line
from verify.language.latex.parsing.packages import provided
from verify.language.latex.parsing.remarks import as_mathematics
from verify.language.latex.parsing.tree import (
    COLUMN,
    LATTICE,
    PAUSE,
    ROW,
    SYSTEM,
    TIGHT,
    WIDE,
    Kind,
    Remark,
    Tex,
    run_of,
)
from verify.language.latex.parsing.vocabulary import BULLET, CASES, MATRICES
from verify.language.syntax.tokens import Token

_LEAVES = ("number", "letter", "word", "symbol", "operator", "mark", "unread")
_WEAK = ("", ",", ";", "so", "and")  # next to another separator, these add nothing
_APART = (ROW, SYSTEM, COLUMN, WIDE, TIGHT)  # the strongest first


def parse_formula(text: str, span: Span, macros: Macros) -> Tex:
    """`span` starts at the first character of `text`."""
    return check_is_read(parse_in_part(text, span, macros))


def check_is_read(tree: Tex) -> Tex:
    if unread := next((node for node in tree.walk() if node.kind == "unread"), None):
        raise SourceError(unread.span, unread.text)
    return tree


def parse_in_part(text: str, span: Span, macros: Macros) -> Tex:
    """A term that cannot be read, such as an unknown macro or a broken side of a chain, stays as "unread"."""
    atoms = read_atoms(provided(without_doubled_backslashes(expand(text, span, macros)), macros))
    try:
        return _formula(atoms, span, _Parser)
    except SourceError as error:
        if unread := _first_unread(atoms):  # the likelier cause
            raise SourceError(unread.span, unread.text) from None
        with suppress(SourceError):
            tree = _formula(with_broken_sides_unread(atoms), span, _SideBySide)
            if _keeps_a_link(tree) and any(_tells_of(error, node) for node in tree.walk()):
                return tree
        raise


def _keeps_a_link(tree: Tex) -> bool:
    if any(member.kind == "unread" for member in tree.members):
        return False  # what is in no chain may be the rest of a side, or a condition
    links = (link for member in tree.members if member.kind == "chain" for link in pairwise(member.children))
    return any(all(side.kind != "unread" for side in link) for link in links)


def _tells_of(error: SourceError, node: Tex) -> bool:
    return node.is_("unread", error.message) and node.span == error.span


def _formula(atoms: Sequence[Atom], span: Span, parser: type[_Parser]) -> Tex:
    work = _Work()
    tree = parser(nested(one_line(atoms, work.remarks)), span, work).whole()
    said = {remark.span: remark.said for remark in work.remarks if remark.said}
    braced = tuple(_label(atoms, place) for place, atoms in said.items())
    return replace(tree, remarks=tuple(remark for remark in work.remarks if not remark.said), braced=braced)


def _label(said: Sequence[Atom], span: Span) -> Tex:
    try:
        return _Parser(nested(one_line(said, [])), span, _Work()).whole()
    except SourceError as error:
        return Tex("unread", error.span, error.message)


def _first_unread(atoms: Sequence[Atom]) -> Atom | None:
    found = (atom if atom.kind == "unread" else _first_unread(sum(atom.parts, ())) for atom in atoms)
    return next(filter(None, found), None)


@dataclass
class _Work:
    depth: int = 0
    remarks: list[Remark] = field(default_factory=list)


class _Parser:
    def __init__(self, atoms: Sequence[Atom], span: Span, work: _Work, in_script: bool = False) -> None:
        self.atoms = with_bars_paired(atoms)
        self.span, self.work, self.in_script = span, work, in_script
        self.at = 0

    def _inner(self, atoms: Sequence[Atom], span: Span, in_script: bool = False, laid_out: bool = False) -> Tex:
        line = atoms if laid_out else nested(one_line(_as_words(atoms), self.work.remarks))
        return _Parser(_as_words(line), span, self.work, in_script).whole()

    def whole(self) -> Tex:
        if self.in_script and (marks := self._only_marks()):
            return marks
        tree = self._list()
        if atom := self._peek():
            raise self._unexpected(atom)
        return tree

    def _only_marks(self) -> Tex | None:
        """The scripts of `x^+`, `x_{++}` and `A_{:}`."""
        content = solid(self.atoms)
        if content and all(atom.kind in ("sign", "relation") for atom in content):
            return run_of([Tex("mark", atom.span, atom.text) for atom in content])
        return None

    def _peek(self, ahead: int = 0) -> Atom | None:
        while self.at < len(self.atoms) and self.atoms[self.at].kind == "space":
            self.at += 1
        return self.atoms[self.at + ahead] if self.at + ahead < len(self.atoms) else None

    def _take(self, kind: str, *texts: str) -> Atom | None:
        atom = self._peek()
        if atom is None or not atom.is_(kind, *texts):
            return None
        self.at += 1
        return atom

    def _unexpected(self, atom: Atom | None) -> SourceError:
        if atom is None:
            before = solid(self.atoms)
            if not before:
                return SourceError(self.span, "this is empty: write a term here")
            return SourceError(before[-1].span, f"a term is missing after `{before[-1].text}`: add it")
        if atom.side == "bar":
            return no_partner(atom)
        if atom.kind == "script":
            return SourceError(atom.span, f"this `{atom.text}` is attached to nothing: put a term before it")
        return SourceError(atom.span, f"`{atom.text}` cannot stand here: a term is missing, or a sign is one too many")

    def _list(self) -> Tex:
        members, signs = list[Tex](), list[Token]()
        while True:
            sign = self._separator(first=not members)
            if members and (sign is None or (self._peek() is None and sign.text in _WEAK)):
                break
            if sign and self._peek() is None and sign.text in ("|", "‖") and not self.in_script:
                raise no_partner(Atom("bar", sign.text, sign.span))
            if sign and self._peek() is None and sign.text not in _WEAK:
                member = Tex("mark", sign.span, sign.text)  # words that end the formula
            else:
                member = self._chain()
            members.append(member)
            signs.append(sign or Token("", "", member.span))
        if len(members) == 1 and signs[0].text in ("", ",", ";", "and"):
            return members[0]
        return Tex("list", between(members[0].span, members[-1].span), children=tuple(members), signs=tuple(signs))

    def _separator(self, first: bool) -> Token | None:
        """Those that stand together, as one."""
        atoms: list[Atom] = []
        while (atom := self._peek()) and (atom.is_("separator") or atom.is_("stop") and not first):
            if self._is_slice(first or bool(atoms)) or (atom.side == "bar" and (first or bool(atoms))):
                break
            self.at += 1
            atoms.append(replace(atom, text=";") if atom.is_("stop") else atom)
        if not atoms:
            return None
        apart = next((side for side in _APART if any(atom.side == side for atom in atoms)), "")
        strong = list({atom.text: atom for atom in atoms if atom.text not in (*_WEAK, ":")}.values())
        words = [atom for atom in atoms if atom.text in ("so", "and", ":")]
        shown = (strong or words or [atom for atom in atoms if atom.text] or atoms)[0]
        text = " ".join(atom.text for atom in strong) or shown.text
        if text == "and" and apart in ("", WIDE) and any(atom.text in (",", ";") for atom in atoms):
            apart = PAUSE
        if not apart and len(atoms) == 1 and shown.font == LATTICE:
            apart = LATTICE
        is_further = text == "if" and any(atom.text == "and" for atom in words)
        return Token(apart, "and if" if is_further else text, shown.span)

    def _is_slice(self, starts_a_member: bool) -> bool:
        """The colon of `A_{i,:}`."""
        atom = self._peek()
        return self.in_script and atom is not None and atom.text == ":" and starts_a_member

    def _chain(self) -> Tex:
        atom = self._peek()
        # A formula may take up the chain of the one before it.
        sides = [Tex("symbol", atom.span, "") if atom and atom.is_("relation") else self._side()]
        signs = []
        while relation := self._take("relation"):
            scripted = self._scripted(Tex("mark", relation.span))  # as in `\\preceq_K`
            signs.append(Token(relation.side, relation.text + "_" * (scripted.kind == "script"), scripted.span))
            sides.append(self._side())
        if not signs:
            return sides[0]
        return Tex("chain", between(sides[0].span, sides[-1].span), children=tuple(sides), signs=tuple(signs))

    def _side(self) -> Tex:
        return self._sum()

    def _sum(self) -> Tex:
        sign, following = self._peek(), self._peek(1)
        if self.in_script and sign and sign.is_("sign") and following and following.is_("separator", ","):
            self.at += 1
            return Tex("mark", sign.span, sign.text)  # that of `x_{+,j}`
        terms, signs = list[Tex](), list[Token]()
        leading = sign = self._take("sign")
        while sign or not terms:
            term = self._run()
            terms.append(term)
            signs.append(Token("", sign.text, sign.span) if sign else Token("", "+", term.span))
            sign = self._take("sign")
            if sign and self.in_script and self._peek() is None:
                return (
                    run_of([*terms[0].factors, Tex("mark", sign.span, sign.text)]) if len(terms) == 1 else self._run()
                )
        if len(terms) == 1 and not leading:
            return terms[0]
        return Tex("sum", between(signs[0].span, terms[-1].span), children=tuple(terms), signs=tuple(signs))

    def _run(self, up_to_a_sign: bool = False) -> Tex:
        factors: list[Tex] = []
        while atom := self._peek():
            if len(factors) > MAX_NESTING:
                raise SourceError(
                    atom.span, f"this product has more than {MAX_NESTING} factors, which is the limit: split it"
                )
            awaited = not factors or factors[-1].is_("times") or factors[-1].base.is_("operator")
            if atom.kind == "sign" and awaited:
                factors.append(self._signed(atom, factors[-1] if factors else None))
            elif atom.kind == "times" and not awaited and not self._is_mark(atom):
                if up_to_a_sign:
                    break
                self.at += 1
                factors.append(Tex("times", atom.span, atom.text, font=BULLET if atom.font == BULLET else ""))
            elif atom.is_("times", "·", "×") and factors and factors[-1].base.is_("operator", "∇"):
                self.at += 1
                message = "a divergence or curl is not read: write it with partial derivatives"
                factors[-1] = Tex("unread", between(factors[-1].span, atom.span), message)
            elif atom.kind == "at" and not awaited:
                self.at += 1
                scripted = self._scripted(Tex("at", atom.span))
                factors.append(Tex("at", scripted.span, atom.text, sub=scripted.sub, sup=scripted.sup))
            elif atom.kind in ("sign", "relation", "separator", "stop") and not (awaited and self._is_mark(atom)):
                break
            else:
                spaced = self.at > 0 and self.atoms[self.at - 1].is_("space")
                factors += self._factor(spaced, bool(factors) and factors[-1].base.font == "operator")
        if not factors or factors[-1].is_("times"):
            raise self._unexpected(self._peek())
        return run_of(factors)

    def _is_mark(self, atom: Atom) -> bool:
        """A sign in a script that joins nothing: `w^*`, `w^{*T}`, `A_{i\\cdot}`."""
        following = self._peek(1)
        return self.in_script and atom.text in "*⋆·:∘" and (atom.text == ":" or not following or following.text == ",")

    def _signed(self, sign: Atom, after: Tex | None) -> Tex:
        """The `-b` of `a \\cdot -b \\cdot c`, or of `\\sum_i -b`."""
        self.at += 1
        self._descend(sign.span)
        is_a_factor = after is not None and after.is_("times")
        rest = self._run(up_to_a_sign=is_a_factor)
        self.work.depth -= 1
        signed = Tex("sum", between(sign.span, rest.span), children=(rest,), signs=(Token("", sign.text, sign.span),))
        reaches = any(factor.base.is_("operator") for factor in rest.factors)
        if is_a_factor and after and len(rest.factors) > 1 and (after.text == "/" or reaches):
            return Tex("unread", signed.span, "this has two readings, by how far its `-` reaches: add brackets")
        return Tex("brackets", signed.span, "()", (signed,))

    def _descend(self, span: Span) -> None:
        self.work.depth += 1
        if self.work.depth > MAX_FORMULA_NESTING:
            raise too_deep(span)

    def _factor(self, spaced: bool, is_an_argument: bool) -> list[Tex]:
        atom = self.atoms[self.at]
        self._descend(atom.span)
        base = self._primary(atom)
        self.work.depth -= 1
        if base.kind == "letter" and spaced:
            base = replace(base, spaced=True)
        following = self._peek()
        has_scripts = following is not None and (following.is_("script") or following.is_("mark", "'"))
        if (
            base.is_("group")
            and base.children
            and base.children[0].kind == "run"
            and not (has_scripts or is_an_argument)
        ):
            inside = base.children[0].children
            if not any(factor.base.is_("operator") or factor.is_("times", "/") for factor in inside):
                return list(inside)
        return [self._scripted(base)]

    def _primary(self, atom: Atom) -> Tex:
        self.at += 1
        if atom.is_("mark", "!") and (sign := self._peek()) and sign.is_("relation", "=") and touches(atom, sign):
            return Tex("unread", atom.span, "this has two readings, `≠` and a factorial: write `\\ne`, or `n! = m`")
        if atom.kind in _LEAVES:
            return Tex(cast(Kind, atom.kind), atom.span, atom.text, font=atom.font)
        if atom.kind in ("times", "separator"):
            following = self._peek()
            if (self.in_script or not following or following.is_("separator")) and atom.side != "bar":
                return Tex("mark", atom.span, atom.text)
        if atom.kind in ("fraction", "binomial", "root", "accent"):
            parts = tuple(self._inner(part, atom.span) for part in atom.parts)
            return Tex(cast(Kind, atom.kind), atom.span, atom.text, parts)
        if atom.kind == "group":
            return self._group(atom)
        if atom.kind == "brackets":
            return self._brackets(atom)
        if atom.kind == "environment":
            return self._cases(atom) if atom.text in CASES else self._matrix(atom)
        raise self._unexpected(atom)

    def _group(self, atom: Atom) -> Tex:
        content = solid(atom.parts[0])
        if len(content) > 1 and all(each.is_("letter") and each.font == "upright" for each in content):
            return Tex("word", atom.span, "".join(each.text for each in content), font="upright")
        if not content:
            return Tex("group", atom.span)
        inside = self._inner(atom.parts[0], atom.span, self.in_script)
        return Tex("group", atom.span, children=(inside,)) if inside.kind in ("run", "sum", "chain", "list") else inside

    def _brackets(self, atom: Atom) -> Tex:
        content = solid(atom.parts[0])
        if len(content) == 1 and content[0].is_("environment", "array", "matrix", "smallmatrix"):
            matrix = replace(self._matrix(content[0]), span=atom.span)
            return matrix if atom.text in ("()", "[]") else Tex("brackets", atom.span, atom.text, (matrix,))
        inside = (self._inner(atom.parts[0], atom.span, laid_out=True),) if content else ()
        return Tex("brackets", atom.span, atom.text, inside)

    def _rows(self, atom: Atom) -> list[list[Atom]]:
        return [row for row in split(atom.parts[0], "row") if solid(row)]

    def _matrix(self, atom: Atom) -> Tex:
        rows = []
        for row in self._rows(atom):
            cells = [self._cell(cell, atom.span) for cell in split(_without_dashes(row), "column")]
            rows.append(_row_of(cells))
        matrix = Tex("matrix", atom.span, children=tuple(rows))
        return matrix if atom.text in (*MATRICES, "array") else Tex("brackets", atom.span, atom.text, (matrix,))

    def _cell(self, atoms: Sequence[Atom], span: Span) -> Tex:
        content = solid(atoms)
        if all(atom.kind in ("times", "stop", "bar", "sign") for atom in content):
            return Tex("symbol", content[0].span if content else span, "…")
        return self._inner(atoms, span)

    def _cases(self, atom: Atom) -> Tex:
        rows = []
        for row in self._rows(atom):
            value, *rest = [cell for cell in split(row, "column") if solid(cell)]
            condition = [each for cell in rest for each in cell]
            cells = [self._inner(cell, atom.span) for cell in (value, condition) if cell]
            rows.append(_row_of(cells))
        return Tex("cases", atom.span, children=tuple(rows))

    def _scripted(self, base: Tex) -> Tex:
        scripts: dict[str, Tex] = {}
        primes: list[Tex] = []
        end = base.span
        while (atom := self._peek()) and (atom.is_("script") or atom.is_("mark", "'")):
            if (atom.text if atom.is_("script") else "^") in scripts:
                raise SourceError(atom.span, f"this is a second `{atom.text}` on one term: add brackets")
            self.at, end = self.at + 1, atom.span
            if atom.is_("mark"):
                primes.append(Tex("mark", atom.span, "'"))
            elif len(content := solid(atom.parts[0])) == 1 and content[0].kind == "bar":
                scripts[atom.text] = Tex("mark", atom.span, content[0].text)  # the part `f_\parallel`
            elif content:
                scripts[atom.text] = self._inner(atom.parts[0], atom.span, in_script=True)
        sup = scripts.get("^")
        if primes:
            sup = run_of([*primes, *(sup.factors if sup else ())])
        if not scripts and not primes:
            return base
        return Tex("script", between(base.span, end), children=(base,), sub=scripts.get("_"), sup=sup)


class _SideBySide(_Parser):
    """For a whole formula that has an error: it goes on after a side that cannot be parsed."""

    def _side(self) -> Tex:
        start = self.at
        try:
            return self._sum()
        except SourceError as error:
            self.at, self.work.depth = start, 0
            while (atom := self._peek()) and atom.kind not in ("relation", "separator", "stop"):
                self.at += 1
            return Tex("unread", error.span, error.message)


def _without_dashes(row: Sequence[Atom]) -> Sequence[Atom]:
    """Those of `- x^T -` only draw a row. They come in pairs, so the sign of `- -x^T -` stays."""
    places = [place for place, atom in enumerate(row) if solid([atom])]
    if any(atom.kind == "column" for atom in row):
        return row
    pairs = 0
    while len(places) > 2 * pairs + 2 and all(_is_a_dash(row[places[n]]) for n in (pairs, -1 - pairs)):
        pairs += 1
    return row[places[pairs] : places[-1 - pairs] + 1] if pairs else row


def _is_a_dash(atom: Atom) -> bool:
    return atom.kind in ("sign", "text", "symbol") and bool(atom.text.strip()) and not atom.text.strip(" -–—")


def _row_of(cells: Sequence[Tex]) -> Tex:
    return Tex("list", between(cells[0].span, cells[-1].span), children=tuple(cells))


def _as_words(atoms: Sequence[Atom]) -> list[Atom]:
    """Within a term no text is a remark."""
    return list(map(as_mathematics, atoms))
