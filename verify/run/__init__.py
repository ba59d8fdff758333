"""From files to results: the verdict of each claim, the worker processes and the cache."""
