"""The meaning of a LaTeX formula, which the declared shapes settle. Two reasonable readings are an error."""
