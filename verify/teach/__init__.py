"""For courses: grading against a sheet, the audit of assumptions, and checks in a notebook."""
