"""`exp`, `log`, and what is made of them."""
