"""How a false step differs from a true one, and edits that the kernel has proved."""
