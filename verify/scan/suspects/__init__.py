"""What makes a false link a suspect, and the edit that mends it."""
