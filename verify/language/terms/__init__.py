"""From a term as written to the typed tree: names, shapes and sizes."""
