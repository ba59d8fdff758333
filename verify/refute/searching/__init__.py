"""The ways of looking for values that meet some conditions. Only `judge` is trusted."""
