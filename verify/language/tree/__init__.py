"""The typed tree of terms, claims and proofs: how to build, walk, compare and print it."""
