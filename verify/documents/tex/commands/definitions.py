"""The commands that give a name a meaning. One that cannot be followed leaves its name Unsure."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from verify.documents.tex.commands.xparse import count_of, parameters_of
from verify.documents.tex.input import (
    AT_IS_A_LETTER,
    EXPL3,
    MARK,
    Runaway,
    Tok,
    spelt,
    split,
    texts,
    trimmed,
    without_braces,
)
from verify.documents.tex.known import SKELETON, STANDARD, STRUCTURE, commands
from verify.documents.tex.machine import Handler, Machine
from verify.documents.tex.meanings import PLAIN, Body, Builtin, Macro, Meaning, Parameter, Unsure, body_of

CATCODES = "catcodes"  # has a meaning while TeX reads by other rules than are followed here
Reader = Callable[[Machine, Tok], Macro]
_USUAL_CATCODES = {"\\": 0, "{": 1, "}": 2, "$": 3, "&": 4, "#": 6, "^": 7, "_": 8, " ": 10, "~": 13, "%": 14}
_STAR, _OPTION = Parameter("sign", ("*",)), Parameter("bracketed", defaults=((),))
_THEOREM_KEYS = (
    ("sibling", "numberlike", "sharenumber"),
    ("parent", "numberwithin", "within"),
    ("name", "title", "heading"),
)
_LONGEST_RECIPE = 6  # tokens, as in `\mathopen{}\mathclose\bgroup\originalleft`


def _give(machine: Machine, name: str, meaning: Meaning) -> None:
    if (name.startswith("\\") or name == "~") and not _only_restyles(name, meaning, machine.in_package):
        mends_spacing = name in ("\\left", "\\right") and isinstance(meaning, Macro) and _mends_spacing(meaning)
        machine.state.assign(name, None if mends_spacing else meaning, "\\global" in machine.prefixes)


def _only_restyles(name: str, meaning: Meaning, in_package: bool) -> bool:
    """Classes make headings and displays anew from LaTeX's insides, which are not followed. They stay as they are."""
    names = {name, "\\" + name.removeprefix("\\end").removeprefix("\\").rstrip("*")}
    if names.isdisjoint(STRUCTURE):
        return False
    parts = meaning.body if isinstance(meaning, Macro) else meaning[:1]
    if any(isinstance(part, str) and "@" in part for part in parts):
        return in_package or "\\setbox" not in parts  # which is how an author hides all proofs
    is_a_bracket = "\\left" in parts or "\\right" in parts
    return in_package and not is_a_bracket and (isinstance(meaning, Unsure) or not names.isdisjoint(SKELETON))


def _mends_spacing(macro: Macro) -> bool:
    """The usual recipe against the space around `\\left(…\\right)`."""
    return len(macro.body) <= _LONGEST_RECIPE and ("\\mathclose" in macro.body or "\\aftergroup" in macro.body)


def _name(machine: Machine) -> str:
    tokens = trimmed(machine.input.argument())
    if len(tokens) != 1:
        raise Runaway
    return tokens[0].text


def _followed(machine: Machine, token: Tok, read: Reader) -> Meaning:
    troubles, doubts = machine.mishaps()
    try:
        macro = read(machine, token)
        if len(machine.troubles) == troubles:
            return macro._replace(doubt="it rests on a macro that is not known") if machine.doubts[doubts:] else macro
    except Runaway:
        pass
    return Unsure(f"its definition ({token.where}) is not understood")


def _declare(machine: Machine, token: Tok, meanings: dict[str, Meaning]) -> None:
    """As the command's name says: `new` keeps the author's earlier meaning, and `provide` keeps any."""
    command, state, name = machine.name(token).lower(), machine.state, next(iter(meanings))
    defined = state.is_defined(name)
    is_provided = name in state.meanings and not state.is_the_authors(name)
    keeps = (command.startswith("\\provide") and not is_provided) or (
        command.startswith("\\new") and state.has_groups and state.is_the_authors(name)
    )
    if keeps and (defined or isinstance(state.meanings.get(name), Unsure)):
        return
    for each, meaning in meanings.items():
        if keeps and defined is None and state.unseen and isinstance(meaning, Macro):
            meaning = meaning._replace(doubt=f"{state.unseen}, and may define it first")
        _give(machine, each, meaning)


def _declaring(read: Reader) -> Handler:
    def handler(machine: Machine, token: Tok) -> None:
        is_short = machine.input.take("*")
        name, meaning = _name(machine), _followed(machine, token, read)
        if isinstance(meaning, Macro) and machine.name(token).endswith(("newcommand", "providecommand")):
            meaning = meaning._replace(is_long=not is_short)
        _declare(machine, token, {name: meaning})

    return handler


def _counted(machine: Machine) -> tuple[Parameter, ...]:
    count, default = spelt(machine.input.option() or []) or "0", machine.input.option()
    if count not in tuple("0123456789"):
        raise Runaway
    first = [] if default is None else [Parameter("bracketed", defaults=(body_of(default, 0),))]
    return (*first, *[PLAIN] * (int(count) - len(first)))


def _newcommand(machine: Machine, token: Tok) -> Macro:
    parameters = _counted(machine)
    is_robust = "obust" in machine.name(token) or any(each != PLAIN for each in parameters)
    return Macro(body_of(machine.input.argument(), len(parameters)), parameters, is_robust=is_robust)


def _newcommandx(machine: Machine, token: Tok) -> Macro:
    """Of xargs: `[3][1=a, 3=b]` makes the first and the third argument optional."""
    count, listed = spelt(machine.input.option() or []) or "0", machine.input.option() or []
    body = machine.input.argument()
    if count not in tuple("0123456789"):
        raise Runaway
    parameters = [PLAIN] * int(count)
    for item in filter(None, map(trimmed, split(listed, ","))):
        key, *values = split(item, "=")
        if spelt(key) not in tuple("123456789"[: int(count)]) or len(values) > 1:
            raise Runaway
        default = without_braces(trimmed(values[0])) if values else []
        parameters[int(spelt(key)) - 1] = Parameter("bracketed", defaults=(body_of(default, 0),))
    return Macro(body_of(body, len(parameters)), tuple(parameters), is_robust=True)


def _document_command(machine: Machine, token: Tok) -> Macro:
    specification, body = machine.input.argument(), machine.input.argument()
    parameters = parameters_of(specification, token)
    return Macro(body_of(body, count_of(parameters)), parameters, is_robust="Expandable" not in machine.name(token))


def _operator(machine: Machine, token: Tok) -> Macro:
    return Macro(("\\operatorname", "{", *body_of(machine.input.argument(), 0), "}"), is_robust=True)


def _paired_delimiter(machine: Machine, token: Tok) -> Macro:
    """Its star and its size are two parameters in front of the author's own."""
    command, source = machine.name(token), machine.input
    count = len(_counted(machine)) if "X" in command else 1

    def part(is_given: bool = True) -> Body:
        body = body_of(source.argument(), count) if is_given else ()
        return tuple(each + 2 if isinstance(each, int) else each for each in body if each != "\\delimsize")

    before, left, right, after = part("PP" in command), part(), part(), part("PP" in command)
    inside = part() if "X" in command else (2,)
    body = (*before, "\\left", *(left or (".",)), *inside, "\\right", *(right or (".",)), *after)
    return Macro(body, (_STAR, _OPTION, *[PLAIN] * count), is_robust=True)


def _def(machine: Machine, token: Tok) -> None:
    command, name = machine.name(token), machine.input.solid().text
    machine.prefixes |= {"\\global"} if command.endswith(("gdef", "xdef")) else set()
    pattern = [each for each in machine.input.until("{") if each.text != MARK]
    body = machine.input.until("}")

    def read(machine: Machine, token: Tok) -> Macro:
        prefix, *numbered = re.split("\0#\0([1-9])", "".join(f"\0{text}" for text in texts(pattern)))
        parts = numbered[1::2]
        if not "123456789".startswith("".join(numbered[::2])) or "#" in "".join([prefix, *parts]).replace("\\#", ""):
            raise Runaway
        parameters = tuple(Parameter("until", tuple(part.split("\0")[1:])) if part else PLAIN for part in parts)
        tokens = machine.written_out(body, keep_robust=True) if command.endswith(("edef", "xdef")) else body
        signs = tuple(prefix.split("\0")[1:])
        return Macro(
            body_of(tokens, len(parameters)), parameters, signs, "\\protected" in prefixes, "\\long" in prefixes
        )

    prefixes = set(machine.prefixes)
    _give(machine, name, _followed(machine, token, read))


def _let(machine: Machine, token: Tok) -> None:
    name = machine.input.solid().text
    machine.input.take("=")
    _give(machine, name, machine.state.meaning(machine.input.solid().text))


def _newif(machine: Machine, token: Tok) -> None:
    name = machine.input.solid().text
    _give(machine, name, Builtin("\\iffalse"))
    for value in ("true", "false"):
        _give(machine, f"\\{name[3:]}{value}", Macro(("\\let", name, f"\\if{value}"), is_provided=True))


def _environment(machine: Machine, token: Tok) -> None:
    source, command = machine.input, machine.name(token)
    source.take("*")
    name = machine.text_of(source.argument()) or ""
    ending: list[Macro] = []

    def read(machine: Machine, token: Tok) -> Macro:
        if "Document" in command:  # its end code has the arguments too
            specification, begin, end = source.argument(), source.argument(), source.argument()
            parameters = parameters_of(specification, token, name)
            begin_code, end_code = (body_of(code, count_of(parameters)) for code in (begin, end))
            return Macro(("\\def", f"\\end{name}", "{", *end_code, "}", *begin_code), parameters)
        parameters = _counted(machine)
        begin_code = body_of(source.argument(), len(parameters))
        if command.endswith("Environ"):
            whole = Parameter("environment", tuple(name))
            return Macro(("\\def", "\\BODY", "{", len(parameters), "}", *begin_code), (*parameters, whole))
        ending.append(Macro(body_of(source.argument(), 0)))
        return Macro(begin_code, parameters)

    meaning = _followed(machine, token, read)
    _declare(machine, token, {f"\\{name}": meaning, f"\\end{name}": ending[0] if ending else Macro(())})


def _newtheorem(machine: Machine, token: Tok) -> None:
    """Besides its printed name, it notes the counter that it takes, and the one within which that counts."""
    source = machine.input
    is_starred, options = source.take("*"), source.option()
    name = spelt(source.argument())
    printed_as, shared, within = name, "", ""
    if machine.name(token) == "\\newtheorem":
        shared = spelt(source.option() or [])
        printed_as = spelt(source.argument()) or name
        within = spelt(source.option() or [])
    elif machine.name(token) == "\\declaretheorem":
        pairs = (spelt(each).partition("=") for each in split(options or source.option() or [], ","))
        keys = {key.strip(): value.strip(" {}") for key, _, value in pairs}
        shared, within, title = (next((keys[key] for key in each if key in keys), "") for each in _THEOREM_KEYS)
        is_starred = token if keys.get("numbered") == "no" else None
        machine.state.assign(f"title of {name}", Builtin(title), is_global=True)
    counter = "" if is_starred else shared or name
    for what, said in (("theorem", printed_as), ("counter of", counter), ("parent of", within)):
        machine.state.assign(f"{what} {name}", Builtin(said), is_global=True)


def _unfollowed(machine: Machine, token: Tok) -> None:
    """Defines or changes the name after it, in a way that is not followed."""
    machine.input.take("*")
    machine.input.option()
    name = spelt(machine.input.argument())
    if not (machine.in_package and (name in STANDARD or not name.startswith("\\"))):  # there, it changes a font
        why = f"`{machine.name(token)}` ({token.where}) sets it in a way that is not followed"
        if name not in STRUCTURE:
            machine.state.assign(name, Unsure(why), "\\global" in machine.prefixes or "_g" in token.text)


def _alphabet(machine: Machine, token: Tok) -> None:
    if (name := spelt(machine.input.argument())) not in STANDARD:
        machine.state.assign(name, None)


def _character(machine: Machine, token: Tok) -> None:
    name, body = spelt(machine.input.argument()), machine.input.argument()
    if machine.name(token) == "\\DeclareUnicodeCharacter" and re.fullmatch(r"[0-9A-Fa-f]{2,5}", name):
        name = chr(int(name, 16))
    if len(name) == 1 and not name.isascii() and name not in texts(body):
        machine.state.assign(name, Macro(body_of(body, 0)))


def _code(machine: Machine, token: Tok) -> None:
    """`\\catcode` and `\\mathcode`."""
    source, state = machine.input, machine.state
    unsure = Unsure(f"`{token.text}` ({token.where}) changes how TeX reads it")
    sign = source.next().text[-1:] if source.take("`") else ""
    if sign == "^" and source.take("^"):
        return  # a control character
    source.take("=")
    value = "13" if source.take("\\active") else ""
    while digit := next((digit for digit in "0123456789" if source.take(digit)), None):
        value += digit
    is_catcode = machine.name(token) == "\\catcode"
    usual = _USUAL_CATCODES.get(sign, 11 if sign.isalpha() else 12)
    if sign == "@":
        state.assign(AT_IS_A_LETTER, Builtin("@") if value == "11" else None)
    elif is_catcode and sign and value == str(usual):
        state.assign(sign, None)
    elif is_catcode and (sign in tuple("\\{}%") or value in ("0", "1", "2", "3", "6", "9", "11", "14") or not sign):
        if not machine.in_package:  # a package puts them back, by means that are not followed
            state.assign(CATCODES, unsure, "\\global" in machine.prefixes)
    elif sign.strip() and not (machine.in_package and (sign.isalnum() or sign in _USUAL_CATCODES)):
        state.assign(sign, unsure, "\\global" in machine.prefixes)


def _global_definitions(machine: Machine, token: Tok) -> None:
    if not machine.in_package:
        why = f"`{token.text}` ({token.where}) changes how long definitions last"
        machine.state.assign(CATCODES, Unsure(why), is_global=True)


def _mode(name: str, is_on: bool) -> Handler:
    return lambda machine, token: machine.state.assign(name, Builtin(name) if is_on else None)


def prefix(machine: Machine, token: Tok) -> None:
    machine.prefixes.add(machine.name(token))


def spoil(machine: Machine, code: Sequence[str], why: str, lastingly: bool = False) -> list[str]:
    """For code that may or may not be carried out, and is not read. Gives the names that it defines."""
    names = []
    solid = [text for text in code if text not in ("{", "*", " ")]
    for text, following in zip(solid, [*solid[1:], ""], strict=False):
        meaning = machine.state.meanings.get(text)
        if isinstance(meaning, Macro) and meaning.body[:1] == ("\\let",) and len(meaning.body) == 3:
            names.append(str(meaning.body[1]))
            machine.state.assign(names[-1], Unsure(why), lastingly)
        elif text in _DEFINERS and following.startswith("\\") and following not in STRUCTURE:
            names.append(following)
            machine.state.assign(
                following, Unsure(why), lastingly or text in ("\\gdef", "\\xdef") or "\\global" in solid
            )
        elif text in ("\\input", "\\usepackage"):
            machine.state.lose_sight(f"a file is read where {why}", of_switches=False)
    return names


_KINDS = ("New", "Renew", "Provide", "Declare")
_EXPL3 = [
    f"\\{module}_{action}{variant}:{signature}"
    for module, variants, signatures in (
        ("cs", ("", "_protected", "_nopar", "_protected_nopar"), ("Npn", "Npx", "Npe", "Nn")),
        ("cs", ("_eq",), ("NN", "Nc")),
        ("tl", ("",), ("Nn", "Nx", "Ne", "NV", "No")),
    )
    for action in ("new", "set", "gset")
    for variant in variants
    for signature in signatures
]
_DEFINERS: dict[str, Handler] = {
    **dict.fromkeys(commands("def gdef edef xdef protected@edef protected@xdef"), _def),
    **dict.fromkeys(
        commands(
            "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd providerobustcmd"
        ),
        _declaring(_newcommand),
    ),
    **{
        f"\\{kind}{sort}DocumentCommand": _declaring(_document_command)
        for kind in _KINDS
        for sort in ("", "Expandable")
    },
    **{f"\\DeclarePairedDelimiter{sort}": _declaring(_paired_delimiter) for sort in ("", "X", "XPP")},
    **dict.fromkeys(commands("patchcmd apptocmd pretocmd xpatchcmd xapptocmd xpretocmd eappto futurelet"), _unfollowed),
    **dict.fromkeys(
        commands("chardef mathchardef DeclareMathSymbol pgfmathsetmacro pgfmathtruncatemacro"), _unfollowed
    ),
    **dict.fromkeys(commands("newcommandx renewcommandx providecommandx"), _declaring(_newcommandx)),
    **dict.fromkeys(commands("newcommandtwoopt renewcommandtwoopt FPeval FPset"), _unfollowed),
    **dict.fromkeys(_EXPL3, _unfollowed),
    "\\DeclareMathOperator": _declaring(_operator),
    "\\let": _let,
    "\\newif": _newif,
}
HANDLERS: dict[str, Handler] = {
    **_DEFINERS,
    **dict.fromkeys(
        commands("newenvironment renewenvironment provideenvironment NewEnviron RenewEnviron"), _environment
    ),
    **{f"\\{kind}DocumentEnvironment": _environment for kind in _KINDS},
    **dict.fromkeys(commands("global long protected outer"), prefix),
    **dict.fromkeys(commands("newtheorem declaretheorem newtcbtheorem newmdtheoremenv spnewtheorem"), _newtheorem),
    **dict.fromkeys(commands("newunicodechar DeclareUnicodeCharacter"), _character),
    **dict.fromkeys(commands("catcode mathcode"), _code),
    "\\DeclareMathAlphabet": _alphabet,
    "\\globaldefs": _global_definitions,
    "\\makeatletter": _mode(AT_IS_A_LETTER, True),
    "\\makeatother": _mode(AT_IS_A_LETTER, False),
    "\\ExplSyntaxOn": _mode(EXPL3, True),
    "\\ExplSyntaxOff": _mode(EXPL3, False),
}
