"""The plain language and LaTeX to one typed tree, and that tree to the kernel's terms."""
