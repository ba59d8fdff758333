"""The parts of the model. Like it, they are trusted for counterexamples and share nothing with the kernel."""
