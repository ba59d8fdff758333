def small_edits(obligation):
    return iter(())
