"""From a link in the notes to a typed statement: what its symbols are, and what stands in for the rest."""
