"""LaTeX formulas: `parsing` finds their layout, and `reading` their meaning."""
