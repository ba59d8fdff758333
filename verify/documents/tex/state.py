"""The meanings that hold at one place of a document, and the groups whose end will undo some of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from verify.documents.tex.known import PROVIDED_BY, STANDARD, commands
from verify.documents.tex.macros import Macros
from verify.documents.tex.meanings import Builtin, Macro, Meaning, Unsure

UNKNOWN_PART = "\0"  # within a name that `\csname` could not spell out
SWITCHES = (Builtin("\\iftrue"), Builtin("\\iffalse"))
AT_ANY_TIME = "and that code may run at any time"  # ends the cause of a doubt that no later definition lifts
_KEEPS_CODE = re.compile(r"(?i:new|hook|every|set$|setup|keys?$|declare|addto)|At(?:Begin|End)")
_ENGINES_OWN = re.compile(r"\\(?:pdf|XeTeX|xetex|lua|direct|Umath|kanji|HCode|chapter$|.*[@:])")
_NEVER_DEFINED = commands("undefined @undefined undef UNDEFINED")


@dataclass
class Group:
    environment: str = ""
    owner: str = ""  # the unknown command whose argument it may be
    within: str = ""  # the same of the braces around it, which may be those of `key={…}`
    first_global: int = 0  # in the State's list of them
    saved: dict[str, Meaning | None] = field(default_factory=dict)


class Checkpoint(NamedTuple):
    changes: int
    groups: list[Group]


class Outcome(NamedTuple):
    """Of one branch of a conditional."""

    changes: dict[str, Meaning | None]
    groups: list[Group]


class State:
    def __init__(self, macros: Macros, has_groups: bool) -> None:
        self.meanings = dict(macros.meanings)  # always this very dictionary: the input looks into it
        self.packages, self.unseen = macros.packages, macros.unseen
        self._surroundings = macros.surroundings
        self.has_groups = has_groups  # in MathJax a definition lasts, and may replace another
        self.groups: list[Group] = []
        self.doubt = ""  # why the definitions that are being read may not be carried out
        self._globals: list[str] = []
        self._changes: list[tuple[str, Meaning | None]] = []  # each name that was set, and what it meant before
        self._snapshot: Macros | None = macros

    def macros(self) -> Macros:
        known = self._snapshot
        if known is None or (known.packages, known.unseen) != (self.packages, self.unseen):
            known = self._snapshot = Macros(dict(self.meanings), self.packages, self.unseen, None, self._surroundings)
        return known

    def meaning(self, name: str) -> Meaning:
        return self.meanings.get(name) or Builtin(name)

    def is_the_authors(self, name: str) -> bool:
        meaning = self.meanings.get(name)
        return meaning is not None and not (isinstance(meaning, Macro) and meaning.is_provided)

    def is_defined(self, name: str, relax_counts: bool = False, source: str = "") -> bool | None:
        """None where that turns on what could not be read. A name that `source` defines is not TeX's own."""
        meaning = self.meaning(name)
        if not isinstance(meaning, Builtin):
            return True if isinstance(meaning, Macro) or len(meaning.options) > 1 else None
        if meaning.name == "\\relax":
            return relax_counts
        if meaning.name.startswith(("\\hook ", "\\iftoggle ")) or meaning.name in _NEVER_DEFINED:
            return False
        is_a_sign = len(meaning.name) <= 2 and not meaning.name[1:].isalpha()
        if meaning.name in STANDARD or meaning in SWITCHES or is_a_sign:
            return True
        if any(meaning.name in PROVIDED_BY.get(package, ()) for package in self.packages):
            return True
        is_a_guard = "@" in name[2:] and f"\\def{name}{{" in source
        return None if self.unseen or (_ENGINES_OWN.match(meaning.name) and not is_a_guard) else False

    def assign(self, name: str, meaning: Meaning | None, is_global: bool = False) -> None:
        if UNKNOWN_PART in name:
            like = re.compile(".*".join(map(re.escape, name.split(UNKNOWN_PART))))
            why = "a `\\csname` that cannot be followed may define it"
            self.cast_doubt([each for each in self.meanings if like.fullmatch(each)], why)
            return
        if isinstance(pending := self.meanings.get(f"pending {name}"), Unsure):
            meaning = meaning._replace(doubt=pending.why) if isinstance(meaning, Macro) else pending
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
        self._changes.append((name, self.meanings.get(name)))
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def include(self, other: Macros) -> None:
        """For a `use` in a TeX file, where what TeX would print comes first."""
        self.packages |= other.packages
        for name, meaning in other.meanings.items():
            is_provided = isinstance(meaning, Macro) and meaning.is_provided
            if name.startswith("\\") and not is_provided and not self.is_the_authors(name):
                # TeX knows nothing of it, so it must give way to a later `\newcommand`.
                weak = meaning._replace(is_provided=True) if isinstance(meaning, Macro) else meaning
                self.assign(name, weak, is_global=True)
        self.unseen = self.unseen or other.unseen

    def cast_doubt(self, names: Iterable[str], why: str) -> None:
        """The macros are still written out, so that the text around them can be read. No check trusts them."""
        for name in names:
            meaning = self.meanings[name]
            if isinstance(meaning, Macro) and not meaning.is_provided and not meaning.doubt:
                self.assign(name, meaning._replace(doubt=why))

    def doubt_for_good(self, name: str, why: str) -> None:
        """For a definition in code that is kept for later, and so may come after any other."""
        unsure = Unsure(f"{why}, {AT_ANY_TIME}")
        self.assign(name, unsure, is_global=True)
        self.assign(f"pending {name}", unsure, is_global=True)

    def lose_sight(self, why: str, of_switches: bool) -> None:
        """A file that cannot be read may define anything."""
        self.unseen = self.unseen or why
        self.cast_doubt(list(self.meanings), f"{why}, and may define it anew")
        for name in [name for name, meaning in self.meanings.items() if of_switches and meaning in SWITCHES]:
            self.assign(name, Unsure(f"{why}, and may set it"))

    def open_group(self, environment: str = "", owner: str = "") -> None:
        within = self.groups[-1].owner or self.groups[-1].within if self.groups and not environment else ""
        self.groups.append(Group(environment, owner, within, len(self._globals), {}))

    def close_group(self) -> Group | None:
        if not self.groups:
            return None
        group = self.groups.pop()
        for name, meaning in group.saved.items():
            self._set(name, meaning)
        if owner := group.owner or group.within:
            why = f"it is defined within an argument of `{owner}`, which is not known"
            for name in {*group.saved, *self._globals[group.first_global :]}:
                if name.startswith("\\") and _KEEPS_CODE.search(owner):
                    self.doubt_for_good(name, why)
                elif name.startswith("\\"):
                    self.assign(name, Unsure(why), is_global=name not in group.saved)
        return group

    def end_cell(self) -> None:
        """Each cell of a table or an alignment is a group."""
        if group := self.close_group():
            self.open_group(group.environment)

    def close_environment(self, name: str) -> None:
        """With any groups that were left open within it."""
        if any(group.environment == name for group in reversed(self.groups)):
            while (group := self.close_group()) and group.environment != name:
                pass

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(len(self._changes), _copied(self.groups))

    def rewind(self, checkpoint: Checkpoint) -> Outcome:
        """Gives what has happened since."""
        undone = self._changes[checkpoint.changes :]
        outcome = Outcome({name: self.meanings.get(name) for name, _ in undone}, self.groups)
        for name, meaning in reversed(undone):
            self._set(name, meaning)
        del self._changes[checkpoint.changes :]
        self.groups = _copied(checkpoint.groups)
        return outcome

    def merge(self, outcomes: Sequence[Outcome], why: str) -> None:
        """From where the branches started, keeps what all of them agree on."""
        before = {name: self.meanings.get(name) for outcome in outcomes for name in outcome.changes}
        local = [{name for group in outcome.groups for name in group.saved} for outcome in outcomes]
        self.groups = outcomes[0].groups
        for name, earlier in before.items():
            options = [outcome.changes.get(name, earlier) for outcome in outcomes]
            is_global = any(
                each is not earlier and name not in names for each, names in zip(options, local, strict=True)
            )
            if options.count(options[0]) < len(options):
                self.assign(name, Unsure(why, tuple(each for each in options if isinstance(each, Macro))), is_global)
            elif (
                options[0] is not earlier and len({name in names for names in local}) > 1
            ):  # it lasts in one branch, and not in another
                self.assign(name, Unsure(why), is_global=True)
            else:
                self._set(name, options[0])


def _copied(groups: list[Group]) -> list[Group]:
    return [replace(group, saved=dict(group.saved)) for group in groups]
