"""The search for the optimum. Nothing here is trusted: `certificates` checks what it finds."""
