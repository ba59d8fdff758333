"""From results to text for people and programs. Nothing here decides a verdict."""
