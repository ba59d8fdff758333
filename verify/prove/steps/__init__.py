"""One claim, step by step: what each asks of the kernel, and how their theorems are put together."""
