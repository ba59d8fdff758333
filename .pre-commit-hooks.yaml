- id: verify
  name: verify
  description: Check the proofs in .proof files and lecture notes.
  language: python
  # The whole folder, because a change in one file can break another that uses it.
  entry: verify check
  args: ["."]
  pass_filenames: false
  files: '(?i)\.(proof|md|mdx|markdown|qmd|rmd|tex|ipynb)$'
