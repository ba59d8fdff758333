"""What a formula comes to at a random point, in floating point and with no declarations. Nothing here is trusted."""
