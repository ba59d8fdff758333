def difference(obligation):
    return None
