"""What is known at one point of a search, and the side conditions that follow from it quickly."""
