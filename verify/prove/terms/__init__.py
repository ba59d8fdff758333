"""Ways to look at the kernel's terms, and everyday rules made of the kernel's."""
