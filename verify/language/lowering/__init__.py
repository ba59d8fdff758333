"""From the typed tree to the kernel's terms."""
