"""One folder for each part of mathematics. docs/theories.md says what a folder holds."""
