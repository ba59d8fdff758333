"""What `--write` does: the comments that the notes bear out, and their place in the file."""
