"""Characters that are pasted from a PDF or a chat, as the LaTeX that draws them: `𝐱`, `²`, `ᵀ`, `½`, `ŷ`."""

from __future__ import annotations

import unicodedata

from verify.documents.source import SourceError, between
from verify.documents.tex.tokens import Stream, TexToken
from verify.language.syntax.greek import GREEK

_FONTS = {
    "DOUBLE-STRUCK": "\\mathbb", "SCRIPT": "\\mathcal", "FRAKTUR": "\\mathfrak", "BLACK-LETTER": "\\mathfrak",
    "BOLD": "\\mathbf", "SANS-SERIF": "\\mathsf",
}  # fmt: skip
_ACCENTS = {
    "\u0302": "\\hat", "\u0303": "\\tilde", "\u0304": "\\bar", "\u0305": "\\bar", "\u0307": "\\dot", "\u0308": "\\ddot",
    "\u20d7": "\\vec",
}  # fmt: skip
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_UNSEEN = "\u200b\u2060\u2061\u2062\ufeff"


def respelt(token: TexToken, stream: Stream) -> list[TexToken] | None:
    """The LaTeX for a character and those after it that belong to it. None where it stands for itself."""
    character, span = token.text, token.span
    if len(character) > 1:
        return None

    def tokens(*texts: str) -> list[TexToken]:
        return [TexToken(text, span) for text in texts]

    if accent := _ACCENTS.get(stream.peek(past_spaces=False)):
        stream.pop()
        return tokens(accent, "{", character, "}")
    if character.isascii() or character in GREEK:
        return None
    if character in _UNSEEN:
        return []
    if character == "√":
        return [*tokens("\\sqrt", "{"), *_radicand(token, stream), *tokens("}")]
    form, plain = _form(character), unicodedata.normalize("NFKC", character)
    if form in _SCRIPTS:
        while _form(stream.peek(past_spaces=False)) == form:
            following = stream.pop()
            plain, span = plain + unicodedata.normalize("NFKC", following.text), between(span, following.span)
        return tokens(_SCRIPTS[form], "{", *plain, "}")
    if form == "<fraction>":
        top, _, bottom = plain.partition("⁄")
        return tokens("\\frac", "{", *top, "}", "{", *bottom, "}")
    if form == "<font>":
        font = next((macro for word, macro in _FONTS.items() if word in unicodedata.name(character)), "\\mathit")
        return tokens(font, "{", chr(int(unicodedata.decomposition(character).split()[1], 16)), "}")
    if form == "<wide>" or character in "″‴":
        return tokens(*plain)
    apart = unicodedata.normalize("NFD", character)
    return tokens(_ACCENTS[apart[1:]], "{", apart[0], "}") if apart[0].isalpha() and apart[1:] in _ACCENTS else None


def _form(text: str) -> str:
    return unicodedata.decomposition(text).partition(" ")[0] if len(text) == 1 else ""


def _radicand(root: TexToken, stream: Stream) -> list[TexToken]:
    """`√` has no bar to show how far it reaches, so it takes brackets, or one number or letter that ends the term."""
    if opening := stream.take("("):
        inside = [opening]
        while stream and sum((each.text == "(") - (each.text == ")") for each in inside):
            inside.append(stream.pop())
        return inside
    if stream.peek() == "{":
        return stream.argument(root)
    inside = stream.argument(root)
    while inside[0].text.isdigit() and stream.peek(past_spaces=False) in tuple(".0123456789"):
        inside.append(stream.pop())
    if stream.peek() not in ("", *"+-−=<>≤≥≠)]},&", "\\\\"):
        raise SourceError(root.span, "it is not clear how far this `√` reaches: write `\\sqrt{…}`")
    return inside
