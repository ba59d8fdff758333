"""What TeX's and LaTeX's own commands do to the machine."""
