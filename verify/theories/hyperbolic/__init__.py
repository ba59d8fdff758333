"""The quotients and means of exponentials: `sinh`, `cosh`, `tanh` and `sigmoid`."""
