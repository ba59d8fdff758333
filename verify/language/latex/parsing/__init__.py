"""LaTeX formulas to an untyped tree: tokens, macros, atoms, layout, parser. TeX is never run."""
