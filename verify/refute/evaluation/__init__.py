"""The value of a term at concrete sizes. It shares no code with the kernel."""
