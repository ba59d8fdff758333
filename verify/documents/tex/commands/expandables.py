"""The commands that rewrite what follows them: `\\expandafter`, `\\csname`, `\\begin`, and loops."""

from __future__ import annotations

import re
from collections.abc import Callable

from verify.documents.tex.input import END, MARK, Runaway, Tok, braced, reading, spelt, split, trimmed, without_braces
from verify.documents.tex.known import DISPLAYS
from verify.documents.tex.machine import Handler, Machine
from verify.documents.tex.meanings import Builtin, Unsure
from verify.documents.tex.state import UNKNOWN_PART

# Tokens that no author can write. The name of an environment follows each, within the same token.
BEGIN, FINISH, OPEN, CLOSE = "begin ", "end ", "open ", "close "
STANDS_IN = "\u200b"  # ends the name of a token that stands for what is not known
_MOST_ROUNDS = 1_000
_STYLES = re.compile(r"\\(?:display|text|script|scriptscript)style")


def _expandafter(machine: Machine, token: Tok) -> None:
    first, second = machine.input.solid(), machine.input.next()
    before = machine.mishaps()
    # A branch of a conditional would be read without `first` in front of it, so none is read from here.
    with machine.outside_running_text():
        if not machine.expand(second) and second.text != END:
            machine.input.push([second])
    if machine.mishaps() != before and machine.name(second) not in ("\\expandafter", "\\csname"):
        # What it came to may end up in a definition or a test, which must not forget that it is not known.
        stand_in, meaning = second.text + STANDS_IN, machine.state.meaning(second.text)
        why = meaning.why if isinstance(meaning, Unsure) else getattr(meaning, "doubt", "") or "it cannot be followed"
        machine.state.assign(stand_in, Unsure(why), is_global=True)
        machine.input.push(second.saying(stand_in))
    machine.input.push([first])


def name_until_endcsname(machine: Machine) -> str:
    name, before = "\\", machine.mishaps()
    while machine.name(token := machine.expanded()) != "\\endcsname":
        if token.text == END:
            raise Runaway
        if token.text.startswith("\\") or UNKNOWN_PART in name:
            name = name.removesuffix(UNKNOWN_PART) + UNKNOWN_PART
        elif token.text != MARK:
            name += token.text
    return name if machine.mishaps() == before else "\\" + UNKNOWN_PART


def _csname(machine: Machine, token: Tok) -> None:
    name = name_until_endcsname(machine)
    if UNKNOWN_PART in name:
        machine.complain(token, "the name that this `\\csname` makes is not known: write the macro out")
        name = "\\@" + UNKNOWN_PART if machine.in_package and name == "\\" + UNKNOWN_PART else name
    machine.input.push(token.saying(name))


def _string(machine: Machine, token: Tok) -> None:
    machine.input.push(token.saying(*machine.input.solid().text.replace("\\", "⧵")))


def _detokenize(machine: Machine, token: Tok) -> None:
    machine.input.push(
        token.saying(*spelt(machine.general_text()).replace("\\", "⧵").replace("{", "(").replace("}", ")"))
    )


def _in_case(change: Callable[[str], str]) -> Handler:
    def changed(text: str) -> str:
        return change(text) if len(text) == 1 and text.isascii() else text

    def handler(machine: Machine, token: Tok) -> None:
        machine.input.push([each._replace(text=changed(each.text)) for each in machine.general_text()])

    return handler


def _same_in_all_styles(machine: Machine, token: Tok) -> None:
    """`\\mathchoice`, whose first two arguments are for display and for inline formulas."""
    display, inline = (
        [each for each in machine.input.argument() if not _STYLES.fullmatch(each.text)] for _ in range(2)
    )
    if [each.text for each in display if each.text.isalnum()] != [each.text for each in inline if each.text.isalnum()]:
        machine.complain(token, "this macro prints other letters in a display than inline: write it out")
    machine.input.push(display)


def _environment(machine: Machine, token: Tok) -> tuple[str, Tok]:
    name = machine.text_of(machine.input.argument())
    if name is None:
        raise Runaway
    return name, machine.input.with_arguments(token)


def _is_own(machine: Machine, name: str) -> bool:
    return machine.state.is_the_authors(name) and machine.state.meanings[name] != Builtin("\\relax")


def _has_hook_outside(machine: Machine, name: str) -> bool:
    """A display's hook runs within its group, but before its formula starts."""
    return name in DISPLAYS and f"\\hook begin {name}" in machine.state.meanings and not _is_own(machine, f"\\{name}")


def _begin(machine: Machine, token: Tok) -> None:
    name, whole = _environment(machine, token)
    before, within = (
        [hook] * (hook in machine.state.meanings) for hook in (f"\\hook before {name}", f"\\hook begin {name}")
    )
    if _is_own(machine, f"\\{name}"):
        machine.input.push(whole.saying(*before, OPEN + name, *within, f"\\{name}"))
    elif _has_hook_outside(machine, name):
        machine.input.push(whole.saying(*before, f"{OPEN}hook of {name}", *within, BEGIN + name))
    else:
        machine.input.push(whole.saying(*before, BEGIN + name, *within))


def _end(machine: Machine, token: Tok) -> None:
    name, whole = _environment(machine, token)
    ending = [f"\\end{name}"] * _is_own(machine, f"\\end{name}")
    after = [f"{CLOSE}hook of {name}"] * _has_hook_outside(machine, name)
    machine.input.push(whole.saying(*ending, (CLOSE if _is_own(machine, f"\\{name}") else FINISH) + name, *after))


def _repeat(machine: Machine, token: Tok, variable: Tok, items: list[list[Tok]], grouped: bool = False) -> None:
    body = machine.input.argument()
    if len(items) > _MOST_ROUNDS:
        raise Runaway
    rounds = [[*token.saying("\\def"), variable, *braced(token, item), *body] for item in items]
    machine.input.push([each for tokens in rounds for each in (braced(token, tokens) if grouped else tokens)])


def _for(machine: Machine, token: Tok) -> None:
    variable, _ = machine.input.solid(), machine.input.until(":", "=")
    listed = trimmed(machine.input.until("\\do"))
    listed = machine.written_out(listed) if len(listed) == 1 else without_braces(listed)
    _repeat(machine, token, variable, split(listed, ",") if listed else [])


def _tfor(machine: Machine, token: Tok) -> None:
    variable, _ = machine.input.solid(), machine.input.until(":", "=")
    listed, items = reading(machine.input.until("\\do"), token), []
    while listed.pending and not listed.take(END):
        items.append(listed.argument())
    _repeat(machine, token, variable, items)


def _foreach(machine: Machine, token: Tok) -> None:
    variable = machine.input.solid()
    if not (machine.input.take("i") and machine.input.take("n")):
        raise Runaway
    listed = machine.input.argument()
    items = [trimmed(item) for item in split(machine.written_out(listed) if len(listed) == 1 else listed, ",")]
    words = [spelt(item) for item in items]
    if "..." in words:
        if len(words) != 3 or words[1] != "...":
            raise Runaway
        items = [token.saying(*word) for word in _from_to(words[0], words[2])]
    if not machine.input.sees("{"):
        raise Runaway
    _repeat(machine, token, variable, items, grouped=True)


def _from_to(first: str, last: str) -> list[str]:
    if re.fullmatch(r"[0-9]{1,3} [0-9]{1,3}", f"{first} {last}") and int(first) <= int(last):
        return [str(number) for number in range(int(first), int(last) + 1)]
    if len(first) == len(last) == 1 and first <= last:
        return [chr(code) for code in range(ord(first), ord(last) + 1)]
    raise Runaway


def _forcsvlist(machine: Machine, token: Tok) -> None:
    action, items = machine.input.argument(), map(trimmed, split(machine.input.argument(), ","))
    machine.input.push([each for item in items if item for each in (*action, *braced(token, without_braces(item)))])


def _nothing(machine: Machine, token: Tok) -> None:
    """Outside `\\edef`, these leave the next token to be read as usual."""


def _noexpand(machine: Machine, token: Tok) -> None:
    following = machine.input.next()
    if machine.name(following) == following.text and following.text not in machine.state.meanings:
        machine.input.push([following] * (following.text != END))


def _unexpanded(machine: Machine, token: Tok) -> None:
    machine.input.push(machine.general_text())


def _expanded(machine: Machine, token: Tok) -> None:
    machine.input.push(machine.written_out(machine.general_text(), keep_robust=True))


def _endinput(machine: Machine, token: Tok) -> None:
    source = machine.input
    start = token.end if token.page is source.page and not source.pending else source.position
    line_end = source.page.text.find("\n", min(start, source.position), source.end)
    source.end = source.end if line_end < 0 else line_end


HANDLERS: dict[str, Handler] = {
    "\\expandafter": _expandafter,
    "\\csname": _csname,
    "\\string": _string,
    "\\detokenize": _detokenize,
    "\\lowercase": _in_case(str.lower),
    "\\uppercase": _in_case(str.upper),
    "\\@sameinallstyles": _same_in_all_styles,
    "\\begin": _begin,
    "\\end": _end,
    "\\@for": _for,
    "\\@tfor": _tfor,
    "\\foreach": _foreach,
    "\\forcsvlist": _forcsvlist,
    "\\protect": _nothing,
    "\\noexpand": _noexpand,
    "\\unexpanded": _unexpanded,
    "\\expanded": _expanded,
    "\\endinput": _endinput,
}
