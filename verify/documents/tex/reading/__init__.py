"""The running text of a TeX project, and the files that it reads."""
