"""The report as one HTML page. It has no script, and all that comes from a checked file is escaped."""
