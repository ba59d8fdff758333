"""Unknown densities, their marginals and conditionals, and means under them."""
