"""Ways to reduce a goal to others, each with the least level of effort at which it is tried."""

STRATEGIES = ()
