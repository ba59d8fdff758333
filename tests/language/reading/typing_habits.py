"""Changes to a finished formula that leave what is printed as it was: pasted signs, fewer spaces, abbreviations."""

import re

PASTED = (
    (r"\\alpha(?![a-zA-Z])", "α"),
    (r"\\lambda(?![a-zA-Z])", "𝜆"),
    (r"\\theta(?![a-zA-Z])", "θ"),
    (r"(?<![a-zA-Z\\])x(?![a-zA-Z])", "𝑥"),
    (r"(?<![a-zA-Z\\(])a(?![a-zA-Z])", "𝑎"),
    (r"\\mathbf\{u\}", "𝐮"),
    (r"\^2", "²"),
    (r"\^3", "³"),
    (r"\^\{-1\}", "⁻¹"),
    (r"\^T|\^\\top(?![a-zA-Z])", "ᵀ"),
    (r"_i", "ᵢ"),
    (r"_1", "₁"),
    (r" - ", " − "),
    (r"\\cdot(?![a-zA-Z])", "·"),
    (r"\\times(?![a-zA-Z])", "×"),
    (r"\\leq?(?![a-zA-Z])", "≤"),
    (r"\\geq?(?![a-zA-Z])", "≥"),
    (r"\\neq?(?![a-zA-Z])", "≠"),
    (r"\\in(?![a-zA-Z])", "∈"),
    (r"\\\|", "‖"),
    (r"\\sum(?![a-zA-Z])", "∑"),
    (r"\\partial(?![a-zA-Z])", "∂"),
    (r"\\nabla(?![a-zA-Z])", "∇"),
    (r"\\forall(?![a-zA-Z])", "∀"),
    (r"\\Rightarrow(?![a-zA-Z])", "⇒"),
    (r"\\l?dots(?![a-zA-Z])", "…"),
)
# Words, or a space that matters: after a command, between bars, or between a comma and a digit.
KEPT_OR_SPACE = re.compile(r"(\\(?:text\w*|mbox)\{[^{}]*\}|\\[a-zA-Z]+ (?=[^\W\d_])|\\\\ |\\.|\| (?=\|)|, (?=[\d.]))| ")


def as_typed(author, latex):
    if author.dialect == "unicode":
        for pattern, pasted in PASTED:
            if re.search(pattern, latex) and author.below(3):
                latex = re.sub(pattern, pasted, latex)
    if author.dialect == "macros" and author.one_in(2):
        latex = author.macros.abbreviated(latex)
    if author.one_in(3):
        latex = KEPT_OR_SPACE.sub(lambda match: match[1] or "", re.sub(" +", " ", latex))
    return latex
