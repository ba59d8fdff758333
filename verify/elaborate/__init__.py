"""Names, shapes and definedness: from the written tree to typed claims, and on to the kernel's terms."""
