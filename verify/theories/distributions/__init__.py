"""Named distributions: their densities, means, divergences and entropies."""
