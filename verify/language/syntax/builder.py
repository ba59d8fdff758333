"""Makes the surface tree as the parser reduces: one method for each rule of grammar.lark."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from verify.documents.source import SourceError, Span, between
from verify.language.syntax.surface import (
    Assertion,
    Assignment,
    Binding,
    Block,
    By,
    Check,
    Citation,
    Declared,
    Define,
    Kind,
    Link,
    Node,
    Statement,
    Use,
)
from verify.language.syntax.tokens import Token

Parts = list[Any]  # the tokens and the finished subtrees of a rule, in order
_WITH_A_FOR = ("sum", "prod", "min", "max", "inf", "sup", "argmin", "argmax", "integral")
_OTHER_FORS = {"E": "E(e for x ~ D)", "lim": "lim(e for x in Real -> a)"}
_ENCLOSED: dict[str, Kind] = {"[": "list", "{": "listed", "⟨": "inner"}


def _node(kind: Kind, parts: Parts, *children: Node, **fields: Any) -> Node:
    return Node(kind, children, between(parts[0].span, parts[-1].span), **fields)


def _infix(kind: Kind, parts: Parts) -> Node:
    return _node(kind, parts, *parts[::2], operators=tuple(parts[1::2]))


def _binding(names: tuple[Declared, ...], form: Any, *sets: Node) -> Binding:
    return Binding(names, form, sets, between(names[0].span, sets[-1].span))


def _over(parts: Parts, word: str, form: str, binding: Binding, *filters: Node) -> Node:
    """For a `for` that only one word takes."""
    if parts[0].kind != "name" or parts[0].text != word:
        raise SourceError(parts[0].span, f"only `{word}` takes such a `for`: write `{word}(e for x {form})`")
    return _node("over", parts, parts[2], *filters, text=word, binders=(binding,))


def _expect_word(token: Token, word: str) -> None:
    if token.text != word:
        form = "induct k base proof … qed step proof … qed"
        raise SourceError(token.span, f"expected `{word}`, not `{token.text}`: write `{form}`")


def _text_span(token: Token) -> Span | None:
    """Where a formula's text starts, after its `$` or `$$`."""
    if token.type != "LATEX":
        return None
    rows = token.text.split("\n")
    spare = token.span.end_column - len(rows[-1]) - (token.span.column if len(rows) == 1 else 1)
    dollars = spare // 2 if len(rows) == 1 else spare
    return replace(token.span, column=token.span.column + dollars, end_column=token.span.end_column - dollars)


def _as_name(token: Token) -> Token:
    """What is declared may be written in LaTeX: `given $x_{t+1}$ in Real^n`."""
    if (span := _text_span(token)) is None:
        return token
    from verify.documents.tex.macros import Macros
    from verify.language.latex.parsing.names import declared_name
    from verify.language.latex.parsing.parser import parse_formula

    name = declared_name(parse_formula(token.text, span, token.macros or Macros()))
    if name is None:
        raise SourceError(
            token.span, "this is no name: declare one symbol between the `$` signs, as in `$x_0$ in Real`"
        )
    return token._replace(type="NAME", text=name)


def with_declarations(tokens: list[Token]) -> Iterator[Token]:
    """In `given $x$, $y$ in Real, $z \\in S$`, only what a formula holds tells a name from a whole binder."""
    is_given, depth = False, 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        depth += (token.type in ("LPAR", "LSQB", "LBRACE")) - (token.type in ("RPAR", "RSQB", "RBRACE"))
        is_given = token.type == "GIVEN" or (is_given and token.type not in ("LET", "ASSUME", "SHOW"))
        starts_a_binder = is_given and not depth and before is not None and before.type in ("GIVEN", "COMMA")
        yield token._replace(type="DECLARATION") if starts_a_binder and _declares(token) else token


def _declares(token: Token) -> bool:
    if (span := _text_span(token)) is None:
        return False
    from verify.documents.tex.macros import Macros
    from verify.language.latex.parsing.declarations import is_a_declaration
    from verify.language.latex.parsing.parser import parse_in_part

    return is_a_declaration(parse_in_part(token.text, span, token.macros or Macros()))


class Builder:
    def repetition(self, parts: Parts) -> Parts:
        """Of a `*` or `+`. No other method returns a list, since a list is spliced into the parts around it."""
        return parts

    def use(self, parts: Parts) -> Use:
        return Use(parts[1])

    def define(self, parts: Parts) -> Define:
        keyword, name, binders, _, body = parts
        return Define(name, binders, body, between(keyword.span, body.span))

    def parameters(self, parts: Parts) -> tuple[Binding, ...]:
        return parts[1] if len(parts) == 3 else ()

    def assertion(self, parts: Parts) -> Assertion:
        keyword, name, header, show, (counterexample, proof) = parts
        if counterexample and keyword.text != "refute":
            raise SourceError(counterexample.span, f"only a `refute` has a counterexample: write `refute {name.text}`")
        if proof and keyword.text == "axiom":
            raise SourceError(keyword.span, f"an axiom has no proof: write `theorem {name.text}`")
        is_exercise = proof and [step.keyword for step in proof.steps] == ["sorry"]
        if proof and keyword.text == "refute" and not counterexample and not is_exercise:
            raise SourceError(
                keyword.span, "the proof of a `refute` is about given values: put `counterexample x = …` before it"
            )
        end = proof.qed if proof else (counterexample or show).span
        return Assertion(keyword.text, name, header, show, between(keyword.span, end), counterexample, proof)

    def header(self, parts: Parts) -> tuple[Any, ...]:
        return tuple(parts)

    def ending(self, parts: Parts) -> tuple[Statement | None, Block | None]:
        counterexample = parts[0] if parts and isinstance(parts[0], Statement) else None
        return counterexample, parts[-1] if parts and isinstance(parts[-1], Block) else None

    def separated(self, parts: Parts) -> tuple[Any, ...]:
        return tuple(parts[::2])

    def block(self, parts: Parts) -> Block:
        return Block(tuple(parts[1:-1]), parts[-1].span)

    def binding_statement(self, parts: Parts) -> Statement:
        keyword, binders = parts
        return Statement(keyword.text, between(keyword.span, binders[-1].span), binders=binders)

    def bare_fix(self, parts: Parts) -> Statement:
        keyword, names = parts
        return self.binding_statement([keyword, (Binding(names, "bare", (), between(names[0].span, names[-1].span)),)])

    def assigning_statement(self, parts: Parts) -> Statement:
        keyword, assignments = parts
        return Statement(keyword.text, between(keyword.span, assignments[-1].value.span), assignments=assignments)

    def labelled_statement(self, parts: Parts) -> Statement:
        keyword, (label, term), *reason = parts
        by = reason[0] if reason and isinstance(reason[0], By) else By()
        blocks = tuple(block for block in reason if isinstance(block, Block))
        return Statement(keyword.text, between(keyword.span, term.span), label, term, by=by, blocks=blocks)

    def bare_statement(self, parts: Parts) -> Statement:
        return Statement(parts[0].text, parts[0].span, by=parts[1] if len(parts) > 1 else By())

    def bare_assume(self, parts: Parts) -> Statement:
        return Statement("assume", parts[0].span, self.step_label(parts[1:]))

    def check(self, parts: Parts) -> Check:
        keyword, *name, by = parts
        return Check(name[0] if name else None, by, between(keyword.span, parts[-2].span))

    def calc(self, parts: Parts) -> Statement:
        keyword, (label, first), *links = parts
        return Statement("calc", between(keyword.span, links[-1].right.span), label, first, links=tuple(links))

    def obtain(self, parts: Parts) -> Statement:
        keyword, binders, _, _, (label, term), by = parts
        return Statement("obtain", between(keyword.span, term.span), label, term, binders, by=by)

    def induct(self, parts: Parts) -> Statement:
        keyword, variable, base_word, base, step_word, label, step = parts
        _expect_word(base_word, "base")
        _expect_word(step_word, "step")
        span = between(keyword.span, variable.span)
        return Statement("induct", span, label, self.leaf([variable]), blocks=(base, step))

    def labelled(self, parts: Parts) -> tuple[str | None, Node]:
        return self.step_label(parts[:-1]), parts[-1]

    def step_label(self, parts: Parts) -> str | None:
        return parts[0].text if parts else None

    def link(self, parts: Parts) -> Link:
        return Link(*parts)

    def by(self, parts: Parts) -> By:
        citations = parts[-1] if parts and not isinstance(parts[-1], Token) else ()
        return By(citations, only=len(parts) > 1 and isinstance(parts[1], Token))

    def citation(self, parts: Parts) -> Citation:
        return Citation(parts[0], parts[2] if len(parts) > 1 else (), between(parts[0].span, parts[-1].span))

    def assignment(self, parts: Parts) -> Assignment:
        return Assignment(_as_name(parts[0]), parts[2])

    def binding(self, parts: Parts) -> Binding:
        names, word = parts[:2]
        form: Any = "function" if word.type == "COLON" else word.text
        return Binding(names, form, tuple(parts[2::2]), between(names[0].span, parts[-1].span))

    def declaration(self, parts: Parts) -> Binding:
        return Binding((), "formula", (self.leaf([parts[0]._replace(type="LATEX")]),), parts[0].span)

    def let_formula(self, parts: Parts) -> Statement:
        return Statement("let", between(parts[0].span, parts[1].span), term=self.leaf(parts[1:]))

    def declared(self, parts: Parts) -> Declared:
        name = _as_name(parts[0])
        if name.text in ("ℝ", "ℕ", "ℤ"):
            raise SourceError(name.span, f"`{name.text}` is a set, not a letter: choose another name")
        return Declared(name.text, name.span, parts[2] if len(parts) > 1 else None)

    def generator(self, parts: Parts) -> tuple[tuple[Binding, ...], tuple[Node, ...]]:
        filters = (parts[-1],) if parts[-2].type == "IF" else ()
        lists = parts[1:-2:2] if filters else parts[1::2]
        return tuple(binding for binders in lists for binding in binders), filters

    def term(self, parts: Parts) -> Node:
        if len(parts) > 3:
            raise SourceError(parts[3].span, "`iff` does not chain: write `(P iff Q) and (Q iff R)`")
        return _infix("iff", parts)

    def implication(self, parts: Parts) -> Node:
        return _infix("implies", parts)

    def disjunction(self, parts: Parts) -> Node:
        return _infix("or", parts)

    def conjunction(self, parts: Parts) -> Node:
        return _infix("and", parts)

    def negated(self, parts: Parts) -> Node:
        return _node("not", parts, parts[1])

    def relation(self, parts: Parts) -> Node:
        for sign in parts[1::2]:
            if len(parts) > 3 and sign.text in ("!=", "in", "not in", "subset", "~"):
                raise SourceError(sign.span, f"`{sign.text}` does not chain: join the relations with `and`")
        if len(parts) == 3 and parts[1].text == "not in":
            return _node("not", parts, _infix("relation", [parts[0], parts[1]._replace(text="in"), parts[2]]))
        return _infix("relation", parts)

    def relator(self, parts: Parts) -> Token:
        return parts[0]._replace(text="not in") if parts[0].type in ("NOT", "OUTSIDE") else parts[0]

    def range(self, parts: Parts) -> Node:
        return _infix("range", parts)

    def sum(self, parts: Parts) -> Node:
        return _infix("sum", parts)

    def product(self, parts: Parts) -> Node:
        return _infix("product", parts)

    def power(self, parts: Parts) -> Node:
        return _infix("power", parts)

    def signed(self, parts: Parts) -> Node:
        return _node("negate", parts, parts[1]) if parts[0].text == "-" else parts[1]

    def quantified(self, parts: Parts) -> Node:
        return _node(parts[0].text, parts, parts[3], binders=parts[1])

    def conditional(self, parts: Parts) -> Node:
        return _node("if", parts, *parts[1::2])

    def call(self, parts: Parts) -> Node:
        return _node("call", parts, parts[0], *(parts[2] if len(parts) == 4 else ()))

    def over(self, parts: Parts) -> Node:
        head, _, body, (binders, filters), _ = parts
        if head.kind == "name" and head.text in _OTHER_FORS:
            raise SourceError(head.span, f"`{head.text}` takes another `for`: write `{_OTHER_FORS[head.text]}`")
        if head.kind != "name" or head.text not in _WITH_A_FOR:
            words = ", ".join(f"`{word}`" for word in _WITH_A_FOR)
            raise SourceError(head.span, f"only {words} take `for`: write a vector as `[e for j in 1..n]`")
        return _node("over", parts, body, *filters, text=head.text, binders=binders)

    def conditions(self, parts: Parts) -> tuple[Node, ...]:
        kinds: dict[str, Kind] = {"|": "given", ";": "parameters"}
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return tuple(_node(kinds[sign.text], [sign, *terms], *terms) for sign, terms in pairs)

    def call_given(self, parts: Parts) -> Node:
        return _node("call", parts, parts[0], *parts[2], *parts[3])

    def over_ends(self, parts: Parts) -> Node:
        return _over(parts, "integral", "from a to b", _binding(parts[4], "from", parts[6], parts[8]))

    def over_draws(self, parts: Parts) -> Node:
        return _over(parts, "E", "~ D", _binding(parts[4], "drawn", parts[6]))

    def over_approach(self, parts: Parts) -> Node:
        first, *others = parts[4]
        if others or first.form != "in" or len(first.names) > 1:
            raise SourceError(parts[4][-1].span, "a limit has one variable: write `lim(e for x in Real -> a)`")
        binding = _binding(first.names, "tending", *first.sets, parts[6])
        return _over(parts, "lim", "in Real -> a", binding, *parts[8:-1])

    def index(self, parts: Parts) -> Node:
        return _node("index", parts, parts[0], *parts[2])

    def leaf(self, parts: Parts) -> Node:
        token = parts[0]
        return Node(token.type.lower(), (), token.span, token.text, text_span=_text_span(token), macros=token.macros)

    def bracketed(self, parts: Parts) -> Node:
        if len(parts[1]) > 1:
            return _node("pair", parts, *parts[1])
        return replace(parts[1][0], span=between(parts[0].span, parts[2].span), is_bracketed=True)

    def enclosed(self, parts: Parts) -> Node:
        return _node(_ENCLOSED[parts[0].text], parts, *parts[1])

    def norm(self, parts: Parts) -> Node:
        return _node("norm", parts, parts[1])

    def build(self, parts: Parts) -> Node:
        _, body, (binders, filters), _ = parts
        if filters:
            raise SourceError(filters[0].span, "a vector has no filter: write `[if P then e else 0 for j in 1..n]`")
        if len(binders) > 1 or len(binders[0].names) > 1:
            raise SourceError(binders[-1].span, "a vector has one index: write `[e for j in 1..n]`")
        return _node("build", parts, body, binders=binders)

    def such_that(self, parts: Parts) -> Node:
        head = parts[1]
        if [sign.text for sign in head.operators] == ["in"]:
            member, domain = head.children
            name, *indices = member.children if member.kind == "index" else (member,)
            if name.kind == "name" and len(indices) <= 1:
                binding = Binding((Declared(name.text, name.span, *indices),), "in", (domain,), head.span)
                return _node("such_that", parts, parts[3], binders=(binding,))
        raise SourceError(head.span, "a set starts with one name and where it lies: write `{z in Real^n | P}`")
