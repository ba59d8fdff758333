"""The abbreviations of algebra and calculus, written out once for the evaluation and for the prover."""
