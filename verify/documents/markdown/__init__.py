"""Markdown as CommonMark, pandoc, MyST, Quarto, MkDocs and Jekyll write it."""
