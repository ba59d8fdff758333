"""The meanings that hold at one place of a document, and the groups whose end will undo some of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from verify.documents.tex.known import PROVIDED_BY, STANDARD
from verify.documents.tex.macros import Macros
from verify.documents.tex.meanings import Builtin, Macro, Meaning, Unsure

UNKNOWN_PART = "\0"  # within a name that `\csname` could not spell out
SWITCHES = (Builtin("\\iftrue"), Builtin("\\iffalse"))
_ENGINES_OWN = re.compile(r"\\(?:pdf|XeTeX|xetex|lua|direct|Umath|kanji|HCode|chapter$|.*[@:])")


@dataclass
class Group:
    environment: str = ""
    owner: str = ""  # the unknown command whose argument it may be
    first_global: int = 0  # in the State's list of them
    saved: dict[str, Meaning | None] = field(default_factory=dict)


@dataclass
class Outcome:
    """The state at the end of one branch of a conditional."""

    meanings: dict[str, Meaning]
    groups: list[Group]


class State:
    def __init__(self, macros: Macros, has_groups: bool) -> None:
        self.meanings = dict(macros.meanings)  # always this very dictionary: the input looks into it
        self.packages, self.unseen = macros.packages, macros.unseen
        self.has_groups = has_groups  # in MathJax a definition lasts, and may replace another
        self.groups: list[Group] = []
        self.doubt = ""  # why the definitions that are being read may not be carried out
        self._globals: list[str] = []
        self._snapshot: Macros | None = macros

    def macros(self) -> Macros:
        known = self._snapshot
        if known is None or (known.packages, known.unseen) != (self.packages, self.unseen):
            known = self._snapshot = Macros(dict(self.meanings), self.packages, self.unseen)
        return known

    def meaning(self, name: str) -> Meaning:
        return self.meanings.get(name) or Builtin(name)

    def is_the_authors(self, name: str) -> bool:
        meaning = self.meanings.get(name)
        return meaning is not None and not (isinstance(meaning, Macro) and meaning.is_provided)

    def is_defined(self, name: str, relax_counts: bool = False) -> bool | None:
        """None where that turns on what could not be read."""
        meaning = self.meaning(name)
        if not isinstance(meaning, Builtin):
            return True if isinstance(meaning, Macro) or len(meaning.options) > 1 else None
        if meaning.name == "\\relax":
            return relax_counts
        if meaning.name in ("\\undefined", "\\@undefined", "\\undef", "\\UNDEFINED"):
            return False
        if meaning.name in STANDARD or meaning in SWITCHES or not meaning.name[1:].strip("@").isalpha():
            return None if _ENGINES_OWN.match(meaning.name) else True
        if any(meaning.name in PROVIDED_BY.get(package, ()) for package in self.packages):
            return True
        return None if self.unseen or _ENGINES_OWN.match(meaning.name) else False

    def assign(self, name: str, meaning: Meaning | None, is_global: bool = False) -> None:
        if UNKNOWN_PART in name:
            like = re.compile(".*".join(map(re.escape, name.split(UNKNOWN_PART))))
            why = "a `\\csname` that cannot be followed may define it"
            self.cast_doubt([each for each in self.meanings if like.fullmatch(each)], why)
            return
        if self.doubt and isinstance(meaning, Macro):
            meaning = meaning._replace(doubt=self.doubt)
        if is_global or not self.has_groups:
            self._globals.append(name)
            for group in self.groups:
                group.saved.pop(name, None)
        elif self.groups:
            self.groups[-1].saved.setdefault(name, self.meanings.get(name))
        self._set(name, meaning)

    def _set(self, name: str, meaning: Meaning | None) -> None:
        self._snapshot = None
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def include(self, other: Macros) -> None:
        """For a `use`. In a TeX file, what TeX would print comes first."""
        self.packages |= other.packages
        for name, meaning in other.meanings.items():
            is_provided = isinstance(meaning, Macro) and meaning.is_provided
            if name.startswith("\\") and not is_provided and not (self.has_groups and self.is_the_authors(name)):
                self.assign(name, meaning, is_global=True)
        self.unseen = self.unseen or other.unseen

    def cast_doubt(self, names: Iterable[str], why: str) -> None:
        """The macros are still written out, so that the text around them can be read. No check trusts them."""
        for name in names:
            meaning = self.meanings[name]
            if isinstance(meaning, Macro) and not meaning.is_provided and not meaning.doubt:
                self.assign(name, meaning._replace(doubt=why))

    def lose_sight(self, why: str, of_switches: bool) -> None:
        """A file that cannot be read may define anything."""
        self.unseen = self.unseen or why
        self.cast_doubt(list(self.meanings), f"{why}, and may define it anew")
        for name in [name for name, meaning in self.meanings.items() if of_switches and meaning in SWITCHES]:
            self.assign(name, Unsure(f"{why}, and may set it"))

    def open_group(self, environment: str = "", owner: str = "") -> None:
        self.groups.append(Group(environment, owner, len(self._globals)))

    def close_group(self) -> Group | None:
        if not self.groups:
            return None
        group = self.groups.pop()
        for name, meaning in group.saved.items():
            self._set(name, meaning)
        if group.owner:
            why = f"it is defined within an argument of `{group.owner}`, which is not known"
            for name in filter(
                lambda name: name.startswith("\\"), {*group.saved, *self._globals[group.first_global :]}
            ):
                self.assign(name, Unsure(why), is_global=name not in group.saved)
        return group

    def close_environment(self, name: str) -> None:
        """With any groups that were left open within it."""
        if any(group.environment == name for group in reversed(self.groups)):
            while (group := self.close_group()) and group.environment != name:
                pass

    def outcome(self) -> Outcome:
        return Outcome(dict(self.meanings), [replace(group, saved=dict(group.saved)) for group in self.groups])

    def restore(self, outcome: Outcome) -> None:
        self.meanings.clear()
        self.meanings.update(outcome.meanings)
        self.groups = [replace(group, saved=dict(group.saved)) for group in outcome.groups]
        self._snapshot = None

    def merge(self, before: Outcome, outcomes: Sequence[Outcome], why: str) -> None:
        """Keeps what all branches agree on."""
        first, *others = outcomes
        self.restore(first)
        for name in {name for other in others for name in first.meanings.keys() | other.meanings.keys()}:
            options = [outcome.meanings.get(name) for outcome in outcomes]
            if options.count(options[0]) == len(options):
                continue
            is_global = any(
                option is not before.meanings.get(name) and not any(name in group.saved for group in outcome.groups)
                for option, outcome in zip(options, outcomes, strict=True)
            )
            self.assign(name, Unsure(why, tuple(option for option in options if isinstance(option, Macro))), is_global)
