"""What is written of matrices alone."""
