"""What stands beside each formula of notes, on the page and in the author's own PDF."""
