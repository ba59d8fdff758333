"""From files to results. `start` answers a run in which nothing has changed, and `checker` leads through any other.

`dispatch` takes each claim from the `store`, or gives it to one of the `workers`. There `verdicts.claim` judges it, by
`trials` of its steps. `verdicts.reliance` then settles what rests on what.
"""
