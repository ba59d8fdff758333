"""Inner products, lengths and inverses."""
