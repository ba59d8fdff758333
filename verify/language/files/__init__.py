"""From files and notes to their claims, with what they `use` and include."""
