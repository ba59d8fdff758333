"""Worker processes, which are killed and replaced when a task hangs. They know nothing of verdicts."""
