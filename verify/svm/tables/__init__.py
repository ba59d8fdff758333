"""From a file of separated values to two classes of points."""
