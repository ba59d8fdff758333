"""Pictures of counterexamples, worked out from the terms of the claim. They illustrate, and decide nothing."""
