"""Files to text with places: Markdown, notebooks, TeX projects, their macros, formulas and marks."""
