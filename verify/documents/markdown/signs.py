"""What may start something other than words, in the running text of Markdown."""

from __future__ import annotations

import re

from verify.documents.markdown.settings import DEFINER
from verify.documents.tex.known import DISPLAYS, words

_ENVIRONMENTS = "|".join(map(re.escape, sorted(DISPLAYS)))
_MARGIN = r"^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?"
_LIQUID = r"\{%-?\s*"

# The name of each group is that of the PageReader's method for it.
START = re.compile(
    "|".join(
        (
            rf"(?P<comment><!--+|(?<![\w%])%%+|\{{/\*|\{{#(?=\s)|\{{::comment\}}|{_LIQUID}comment\s*-?%\}})",
            rf"{_MARGIN}(?P<line_comment>%(?!%)|\[(?://|comment|_\w*)\]:[ \t]*(?:#|<>)[ \t]*[(\"])",
            r"^[ \t>]*(?P<division>:{3,}.*)",
            r"^[ \t>]*(?P<option>:[\w-]+:(?:[ \t].*)?$|!!!.*|\?\?\?.*|===[+!]? +\".*|=+[ \t]*$|\([\w:.-]+\)=[ \t]*$)",
            r"(?P<code>(?:\{math\}|:math:|\$)?`+)",
            rf"(?P<environment>\\begin\s*\{{(?P<name>{_ENVIRONMENTS})\}})",
            rf"(?P<definition>{DEFINER.pattern})",
            r"(?P<math>\\\\?[\[(]|\$\$?)",
            rf"(?P<tagged_math>{_LIQUID}(?P<liquid>math|katex|m|latex)\b[^%]*%\}}|<script[^>]*math/tex[^>]*>|<d-math\b[^>]*>)",
            rf"(?P<raw><(?P<element>(?i:script|style|pre|code|textarea|template))\b[^<>]*>|{_LIQUID}highlight\b)",
            rf"(?P<include>(?:\{{\{{<\s*include|{_LIQUID}include_relative|--8<--|\\input\{{)\s*[\"']?(?P<file>[\w./-]+)"
            r"[\"']?[ \t]*(?:>\}\}|-?%\}|\})?)",
            r"(?P<embed>\{\{#include\s+(?P<part>[\w./-]+)\s*\}\}|!\[\[(?P<note>[\w ./-]{1,200})\]\])",
            r"(?P<tag></?(?P<tag_name>[A-Za-z][\w-]*)(?:\s[^<>$]*)?/?>)",
            rf"(?P<attributes>{_LIQUID}(?:end)?raw\s*-?%\}}|\{{[:#.][^{{}}\n]*\}}|\]\([^()\s]*\))",
            r"(?P<foreign>!\[|\{%|\{\{|\\begin\b|\\(?:(?:sub)*section|chapter|includegraphics)\b)",
            r"(?P<command>\\[A-Za-z]+)|\\.",
        )
    ),
    re.M,
)
COMMENT_CLOSERS = {
    "<": r"-*-->",
    "%": "%%",
    "{/": r"\*/\}",
    "{#": r"#\}",
    "{:": r"\{:/(?:comment)?\}",
    "{%": rf"{_LIQUID}endcomment\s*-?%\}}",
}
AROUND_TEXT = words(
    """a b i u s em strong span small big sub sup mark font br hr p div center details summary section article aside
    blockquote ul ol li dl dt dd label abbr cite q kbd td tr th tbody"""
)
HIDES = re.compile(
    r"(?<![\w-])(?:hidden|content-hidden|content-visible|remove-cell|d-none)(?![\w-])|display\s*:\s*none"
    r"|^:+\s*(?:\{\s*\.)?(?:notes|comment)\b|visibility\s*:\s*hidden"
)
FRONT_MATTER = re.compile(
    r"\A\s*(?P<fence>---|\+\+\+)[ \t]*\n(?=[ \t]*(?:[\w\"'-]+[ \t]*[:=]|#|---))(?s:.*?)^(?:(?P=fence)|\.\.\.)[ \t]*$",
    re.M,
)
