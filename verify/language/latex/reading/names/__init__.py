"""What a letter, a word or a sign stands for, and what its scripts do to it."""
