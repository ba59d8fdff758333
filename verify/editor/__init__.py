"""`verify lsp`: the verdicts of `verify check` and the leads of `verify scan`, on text that is being typed."""
