"""Between facts about vectors and the search for a sum of squares."""
