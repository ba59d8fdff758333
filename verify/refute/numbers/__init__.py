"""The evaluator's numbers: exact ones, their enclosures, and those that carry derivatives."""
