"""`floor` and `ceil`."""
