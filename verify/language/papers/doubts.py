"""Where the author may mean less than was read. A theorem must not fail for that alone."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from verify.documents.source import SourceError, Span
from verify.language.tree.claims import Caveat


@dataclass
class Doubts:
    is_mild: bool = False  # this reading takes the milder of each two
    is_trusted: bool = False  # an axiom must not say more than its author does, so it is read mildly or not at all
    partings: list[str] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)

    def takes_the_milder(self, span: Span, doubt: str) -> bool:
        if (parting := _placed(span, doubt)) not in self.partings:
            self.partings.append(parting)
        return self.is_mild or self.is_trusted

    def may_say_less(self, span: Span, doubt: str) -> None:
        """For a milder reading that cannot be stated."""
        if self.is_trusted:
            raise SourceError(span, doubt)
        self.warn(span, doubt)

    def warn(self, span: Span, doubt: str, steps: Iterable[Span] = ()) -> None:
        """A counterexample may be none. With `steps`, it is about those alone."""
        self.caveats.append(Caveat(_placed(span, doubt), tuple(steps)))


def _placed(span: Span, doubt: str) -> str:
    return f"on line {span.line}, {doubt}"
