"""What stands side by side: products, applications, sums and derivatives, and how far each reaches."""
