"""What theories are written with: short ways to declare an operator, and the reading of their laws."""
