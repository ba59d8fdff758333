"""Slips that show against other passages of the same file. Nothing needs to be understood for that."""
