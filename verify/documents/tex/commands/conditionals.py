"""TeX's conditionals, and LaTeX's commands that choose between two arguments. A test is True, False, or None."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from verify.documents.limits import MAX_UNDECIDED_DEPTH
from verify.documents.source import Page
from verify.documents.tex.commands.definitions import spoil
from verify.documents.tex.commands.expandables import STANDS_IN, name_until_endcsname
from verify.documents.tex.input import BLANKS, END, IN_VAIN, MARK, Runaway, Tok, spelt, texts, trimmed
from verify.documents.tex.machine import WORK_OF_A_CALL, Handler, Machine
from verify.documents.tex.meanings import FALSE, NO_VALUE, TRUE, Builtin, Macro, Unsure
from verify.documents.tex.state import UNKNOWN_PART

Test = Callable[[Machine], bool | None]
Answer = TypeVar("Answer")
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_TAKES_A_NAME = ("\\newif", "\\let", "\\def", "\\ifx", "\\ifdefined", "\\newcommand", "\\renewcommand")


def opens(machine: Machine, token: Tok) -> bool:
    """Whether the token, which has just been read, needs a `\\fi`. Of an unknown one, its name and use must tell."""
    meaning = machine.state.meaning(token.text)
    if isinstance(meaning, Macro) or (isinstance(meaning, Unsure) and meaning.options):
        return False
    name = meaning.name if isinstance(meaning, Builtin) else token.text
    if name.endswith(STANDS_IN):
        return False
    if name in _TESTS or name == "\\ifcase":
        return True
    is_unknown = name.startswith("\\if") and name != "\\iff" and name not in HANDLERS
    return is_unknown and (isinstance(meaning, Unsure) or not machine.input.sees("{"))


def _skip(machine: Machine, stops: Sequence[str], seen: list[str] | None = None) -> str:
    """To the first of `stops` that belongs to the present conditional, or to its `\\fi`."""
    source, depth, previous, work = machine.input, 0, "", machine.input.work
    while True:
        source.plain()
        token = source.next()
        source.work += 1
        if token.text == END:
            source.work += IN_VAIN * (source.work - work)
            raise Runaway
        name = machine.name(token)
        if seen is not None:
            seen.append(token.text)
        if depth == 0 and (name == "\\fi" or name in stops):
            return name
        if name == "\\fi":
            depth -= 1
        elif name.startswith("\\if") and opens(machine, token):
            depth += token.text in machine.state.meanings or name in _TESTS or previous not in _TAKES_A_NAME
        previous = name


def _enter(machine: Machine, branch: int, separator: str = "\\else") -> None:
    """Counts from 0. The `\\else` stands for every branch that there is not."""
    stop = separator
    while branch and stop == separator:
        stop = _skip(machine, ("\\else", separator))
        branch -= 1
    machine.conditionals += stop != "\\fi"


def _branch(machine: Machine, token: Tok, branch: int | None, separator: str = "\\else") -> None:
    if branch is not None:
        _enter(machine, branch, separator)
        return
    start, seen, count = machine.input.place(), list[str](), 2
    while (stop := _skip(machine, ("\\or", "\\else"), seen)) != "\\fi":
        count += stop == "\\or"
    machine.input.go_to(start)
    _either(machine, token, [partial(_enter, machine, number, separator) for number in range(count)], seen)


def _either(machine: Machine, token: Tok, branches: Sequence[Callable[[], None]], skipped: Sequence[str]) -> None:
    """Reads on from here once for each branch, after calling it. `skipped` is the text of all of them."""
    meaning = machine.state.meanings.get(token.text)
    why = f"it turns on `{token.text}` ({token.where}), which cannot be decided"
    if isinstance(meaning, Unsure) and not meaning.why.startswith("it turns on"):
        why = f"{why}, as {meaning.why}"
    if machine.read_text is None or len(machine.undecided) >= MAX_UNDECIDED_DEPTH:
        machine.complain(token, f"what is printed here is not known, since {why}: write out the branch that is meant")
        spoil(machine, skipped, why)
        branches[-1]()
        return
    source, state = machine.input, machine.state
    start, before, pushes, open_before = source.place(), state.checkpoint(), source.pushes, machine.conditionals
    source.work += WORK_OF_A_CALL * (len(state.groups) + len(branches))

    def is_over() -> bool:
        return machine.conditionals <= open_before and (source.pending is None or source.pending[2] <= pushes)

    outcomes, ends = [], []
    machine.undecided.append(why)
    for branch in branches:
        source.go_to(start)
        branch()
        with machine.afresh():
            machine.read_text(is_over)
        machine.conditionals = open_before
        outcomes.append(state.rewind(before))
        ends.append(source.place())
    machine.undecided.pop()
    source.go_to(max(ends, key=lambda end: (end.end, end.position)))
    state.merge(outcomes, why)
    if len({end.end for end in ends}) > 1:  # one of them ends the file
        state.doubt = why


def _surely(test: Callable[[Machine], Answer | None], machine: Machine) -> Answer | None:
    """None too where the test came upon a macro that is not known."""
    before, answer = machine.mishaps(), test(machine)
    return answer if machine.mishaps() == before else None


def _decided(test: Callable[[Machine], Answer | None], machine: Machine) -> Answer | None:
    start, open_before = machine.input.place(), machine.conditionals
    answer = _surely(test, machine)
    if answer is None and test in (_if, _ifnum, _ifodd, _number):  # where it ends is not known either
        machine.input.go_to(start)
        machine.conditionals = open_before
    return answer


def _conditional(test: Test, negated: bool = False) -> Handler:
    def handler(machine: Machine, token: Tok) -> None:
        holds = _decided(test, machine)
        _branch(machine, token, None if holds is None else int(holds == negated))

    return handler


def unknown_switch(machine: Machine, token: Tok) -> None:
    _branch(machine, token, None)


def unknown_test(machine: Machine, name: str) -> Handler | None:
    """For a name such as `\\ifpdf` or `\\IfStrEq` that nothing here defines."""
    if machine.input.sees("{"):
        return _unknown_choice if name not in ("\\iff", "\\If", "\\IfFileExists") else None
    return unknown_switch if name.startswith("\\if") and name != "\\iff" else None


def _unknown_choice(machine: Machine, token: Tok) -> None:
    arguments = []
    while machine.input.take("{"):
        arguments.append(machine.input.until("}"))
    _one_of(machine, token, [[], *arguments])


def _one_of(machine: Machine, token: Tok, options: Sequence[list[Tok]]) -> None:
    skipped = [each.text for option in options for each in option]
    _either(machine, token, [partial(machine.input.push, option) for option in options], skipped)


def choose(machine: Machine, token: Tok, holds: bool | None) -> None:
    """Between the next two arguments."""
    options = machine.input.argument(), machine.input.argument()
    if holds is None:
        _one_of(machine, token, options)
    else:
        machine.input.push(options[not holds])


def _choice(test: Test) -> Handler:
    return lambda machine, token: choose(machine, token, _surely(test, machine))


def _leave(machine: Machine, token: Tok) -> None:
    if not machine.conditionals:
        machine.complain(token, f"this `{token.text}` belongs to no conditional that is known: remove it")
        return
    if machine.name(token) != "\\fi":
        _skip(machine, ())
    machine.conditionals -= 1


def _unless(machine: Machine, token: Tok) -> None:
    following = machine.input.solid()
    _conditional(_TESTS.get(machine.name(following), lambda _: None), negated=True)(machine, following)


def _ifcase(machine: Machine, token: Tok) -> None:
    _branch(machine, token, _decided(_number, machine), "\\or")


def _unexpanded(machine: Machine) -> Tok:
    while (token := machine.input.next()).text == MARK:
        machine.input.passed.append(token)
    return token


def _ifx(machine: Machine) -> bool | None:
    names = _unexpanded(machine).text, _unexpanded(machine).text
    first, second = meanings = [machine.state.meaning(name) for name in names]
    if names[0] == names[1]:
        return True
    if any(isinstance(each, Unsure) or (isinstance(each, Macro) and each.doubt) for each in meanings):
        return None
    if isinstance(first, Macro) and isinstance(second, Macro):
        return first._replace(is_provided=False) == second._replace(is_provided=False)
    if first == second:
        return True
    if any(isinstance(each, Builtin) and not each.name.startswith("\\") for each in meanings):
        return False
    defined = [_is_defined(machine, name, relax_counts=True) for name in names]
    if any(isinstance(each, Macro) for each in meanings):
        return None if None in defined and machine.state.unseen and Builtin("\\relax") not in meanings else False
    if None in defined:
        return None
    # `\csname` makes `\relax` of an undefined name, and no one compares a name with `\relax` for another reason.
    return not any(defined) or (Builtin("\\relax") in meanings and not all(defined))


def _if(machine: Machine) -> bool | None:
    names = [machine.name(machine.expanded()) for _ in range(2)]
    commands = [name for name in names if name.startswith("\\")]
    if any(name != "\\relax" for name in commands):
        return None
    return names[0] == names[1]


def _number(machine: Machine) -> int | None:
    digits, source = "", machine.input
    while True:
        start, token = source.place(), source.next()
        # An `\else` or `\fi` ends the number, and belongs to the conditional that is being decided.
        if machine.name(token) not in ("\\else", "\\or", "\\fi") or not digits:
            with machine.outside_running_text():
                if machine.expand(token):
                    continue
        if token.text in tuple("0123456789") or (token.text == "-" and not digits):
            digits += token.text
        elif token.text != " " or digits.strip("-"):
            break
    if token.text != " ":
        source.go_to(start)
    return int(digits) if re.fullmatch(r"-?[0-9]{1,10}", digits) else None


def _ifnum(machine: Machine) -> bool | None:
    if (left := _number(machine)) is None:
        return None
    sign = next((sign for sign in _COMPARISONS if machine.input.take(sign)), None)
    right = _number(machine) if sign else None
    return _COMPARISONS[sign](left, right) if sign and right is not None else None


def _ifodd(machine: Machine) -> bool | None:
    number = _number(machine)
    return None if number is None else number % 2 == 1


def _is_defined(machine: Machine, name: str | None, relax_counts: bool = False) -> bool | None:
    return (
        None
        if name is None or UNKNOWN_PART in name
        else machine.state.is_defined(name, relax_counts, machine.input.page.text)
    )


def _not(holds: bool | None) -> bool | None:
    return None if holds is None else not holds


def _is_undefined(machine: Machine) -> bool | None:
    name = machine.text_of(machine.input.argument())
    return _not(_is_defined(machine, name and f"\\{name}"))


def _is_loaded(machine: Machine) -> bool | None:
    """One package may load another, so the answer is never a sure no."""
    return True if machine.text_of(machine.input.argument()) in machine.state.packages else None


def _next_is(machine: Machine, token: Tok) -> None:
    source = machine.input
    sign = spelt(source.argument())
    yes, no = source.argument(), source.argument()
    found = source.take("{" if sign == "\\bgroup" else sign)
    source.push([*yes, found] if found else no)


def _star_is_next(machine: Machine, token: Tok) -> None:
    yes, no = machine.input.argument(), machine.input.argument()
    machine.input.push(yes if machine.input.take("*") else no)


def _of_arguments(count: int, holds: Callable[..., bool]) -> Test:
    def test(machine: Machine) -> bool | None:
        arguments = [machine.input.argument() for _ in range(count)]
        return (
            None if any(each.text.endswith(STANDS_IN) for tokens in arguments for each in tokens) else holds(*arguments)
        )

    return test


def _boolean(machine: Machine) -> bool | None:
    return {TRUE: True, FALSE: False}.get(spelt(machine.input.argument()))


def _ifthenelse(machine: Machine) -> bool | None:
    return _test_of(machine, machine.input.argument())


def _test_of(machine: Machine, tokens: list[Tok]) -> bool | None:
    """ifthen's `\\and` and `\\or` bind alike, from the left."""
    with machine.input.within(Page("", machine.input.page.file)):
        machine.input.push(trimmed(tokens))
        holds = _simple_test(machine)
        while (word := _word(machine)) in ("\\and", "\\or"):
            other, decisive = _simple_test(machine), word == "\\or"
            holds = decisive if decisive in (holds, other) else None if None in (holds, other) else not decisive
    return holds if word == END else None


def _word(machine: Machine) -> str:
    while (token := machine.input.next()).text in BLANKS:
        pass
    return token.text.lower()


def _simple_test(machine: Machine) -> bool | None:
    source, start = machine.input, machine.input.place()
    match _word(machine):
        case "\\not":
            return _not(_simple_test(machine))
        case "\\(":
            return _test_of(machine, source.until("\\)", nesting="\\("))
        case "\\boolean":
            meaning = machine.state.meaning(f"\\if{machine.text_of(source.argument())}")
            test = _TESTS.get(meaning.name) if isinstance(meaning, Builtin) else None
            return test(machine) if test else None
        case "\\equal":
            return _are_equal(machine)
        case "\\isempty":
            return not source.argument()
        case "\\isundefined":
            return _not(_is_defined(machine, spelt(source.argument()), relax_counts=True))
    source.go_to(start)
    return _ifnum(machine)


def _are_equal(machine: Machine) -> bool | None:
    first, second = (texts(machine.written_out(machine.input.argument(), keep_robust=True)) for _ in range(2))
    unknown = [text for text in (*first, *second) if text.startswith("\\") and not machine.state.is_defined(text)]
    return True if first == second else None if unknown else False


_TESTS: dict[str, Test] = {
    "\\iftrue": lambda machine: True,
    "\\iffalse": lambda machine: False,
    "\\ifmmode": lambda machine: machine.in_math,
    "\\ifx": _ifx,
    "\\if": _if,
    "\\ifnum": _ifnum,
    "\\ifodd": _ifodd,
    "\\ifdefined": lambda machine: _is_defined(machine, _unexpanded(machine).text, relax_counts=True),
    "\\ifcsname": lambda machine: _is_defined(machine, name_until_endcsname(machine), relax_counts=True),
    **dict.fromkeys(("\\ifdim", "\\ifcat", "\\ifvmode", "\\ifhmode", "\\ifinner", "\\ifvoid"), lambda machine: None),
}
HANDLERS: dict[str, Handler] = {
    **{name: _conditional(test) for name, test in _TESTS.items()},
    **dict.fromkeys(("\\else", "\\or", "\\fi"), _leave),
    **dict.fromkeys(("\\@ifnextchar", "\\kernel@ifnextchar", "\\new@ifnextchar"), _next_is),
    "\\@ifstar": _star_is_next,
    **dict.fromkeys(("\\@ifpackageloaded", "\\@ifclassloaded", "\\IfPackageLoadedTF"), _choice(_is_loaded)),
    "\\unless": _unless,
    "\\ifcase": _ifcase,
    "\\ifthenelse": _choice(_ifthenelse),
    "\\@ifundefined": _choice(_is_undefined),
    "\\ifundef": _choice(lambda machine: _not(_is_defined(machine, spelt(machine.input.argument())))),
    "\\ifstrempty": _choice(_of_arguments(1, operator.not_)),
    "\\ifblank": _choice(_of_arguments(1, lambda tokens: not trimmed(tokens))),
    "\\ifstrequal": _choice(_of_arguments(2, lambda first, second: texts(first) == texts(second))),
    "\\IfBooleanTF": _choice(_boolean),
    "\\IfNoValueTF": _choice(lambda machine: spelt(machine.input.argument()) == NO_VALUE),
}
