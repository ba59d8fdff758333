"""`factorial`, `binomial` and `Gamma`."""
