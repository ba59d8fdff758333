"""TeX's own part of reading: tokens, macros, groups, conditionals and the files of a project."""
