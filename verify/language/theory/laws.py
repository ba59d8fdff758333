"""The laws of the theories. A hint can name one in any file, and the kernel takes each as a rule.

A file of laws has one claim to a paragraph, so that each can be read by itself when it is first needed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

from verify import catalogue
from verify.kernel.formulas import both, implies
from verify.kernel.signature import LAWS, declare
from verify.kernel.terms import Term, variable
from verify.language.lowering.terms import Lowering, sort_of_variable
from verify.language.theory.reading import read_alone
from verify.language.tree.claims import Claim, Fact
from verify.language.tree.expressions import Binder, Op, Symbol
from verify.language.tree.nodes import conjuncts

_PARAGRAPH = re.compile(r"^(?:# tags: (?P<tags>.*)\n)?(?:axiom|theorem) (?P<name>\w+)\n(?: .*\n)+", re.MULTILINE)
_WORD = re.compile(r"\w+")
TAGS = frozenset(("rewrite", "unfold", "sign", "bound", "hint", "consequence"))


@dataclass(eq=False)
class Law:
    name: str
    tags: frozenset[str]
    about: frozenset[str]  # the operators of its own theory that it mentions
    file: str
    text: str  # on the lines where it stands in its file

    @cached_property
    def claim(self) -> Claim:
        read = read_alone(self.text, self.file)
        if not isinstance(read, Claim) or not self.tags <= TAGS:
            raise catalogue.Incomplete(f"`{self.name}` is no claim, or has a tag that is not known")
        return replace(read, in_prelude=True)

    @cached_property
    def variables(self) -> dict[Symbol, Term]:
        symbols = [entry.symbol for entry in self.claim.scope if isinstance(entry, Binder)]
        return {symbol: variable(f"law'{symbol.name}", sort_of_variable(symbol)) for symbol in symbols}

    @cached_property
    def parts(self) -> tuple[Term, Term]:
        """Its conditions and its conclusion."""
        lowering, scope = Lowering(), self.claim.scope
        said = [each.statement if isinstance(each, Fact) else getattr(each, "premise", None) for each in scope]
        conditions = [lowering.at(each, self.variables) for each in said if each]
        return both(*conditions), lowering.at(self.claim.conclusion, self.variables)

    @cached_property
    def equations(self) -> list[tuple[Term, ...]]:
        """The two sides of each equation that it concludes, which the kernel's form does not tell apart."""
        found = [part.args for part in conjuncts(self.claim.conclusion) if part.op is Op.EQUAL]
        return [tuple(Lowering().at(side, self.variables) for side in sides) for sides in found]

    def statement(self) -> Term:
        return implies(*self.parts)


@cache
def laws() -> dict[str, Law]:
    """By name, theory by theory. The kernel is told of each."""
    found = {}
    for folder, meaning in zip(catalogue.folders(), catalogue.load("meaning"), strict=True):
        text = (folder / "laws.proof").read_text(encoding="utf-8")
        for match in _PARAGRAPH.finditer(text):
            in_place = "\n" * text.count("\n", 0, match.start()) + match[0]
            tags, about = (
                (match["tags"] or "").split(),
                {each.name for each in meaning.OPERATORS} & {*_WORD.findall(match[0])},
            )
            law = Law(match["name"], frozenset(tags), frozenset(about), f"{folder.name}/laws.proof", in_place)
            found[law.name] = law
            declare(LAWS, law.name, law.statement)
    return found


class Prelude(Mapping[str, Claim]):
    """The laws as claims."""

    def __getitem__(self, name: str) -> Claim:
        return laws()[name].claim

    def __iter__(self) -> Iterator[str]:
        return iter(laws())

    def __len__(self) -> int:
        return len(laws())
