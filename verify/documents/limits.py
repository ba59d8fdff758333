"""How large an input may be. docs/language.md lists these."""

MAX_FILE_BYTES = 10_000_000
MAX_FILE_TOKENS = 500_000
MAX_STATEMENT_TOKENS = 100_000  # in one claim or definition
MAX_NESTING = 200  # of brackets, and of terms within terms
MAX_PROOF_NESTING = 50
MAX_DIGITS = 1_000
MAX_USE_DEPTH = 100
MAX_SCOPE = 5_000  # variables, `let`s and facts in scope at one place
MAX_UNFOLDINGS = 1_000  # definitions and `let`s that one proof step looks through
MAX_NOTEBOOK_BYTES = 200_000_000  # most of a notebook is its pictures
MAX_FORMULA_TOKENS = 20_000  # in one LaTeX formula, with its macros written out
MAX_FORMULA_NESTING = 60  # of braces and brackets
MAX_INPUT_DEPTH = 50  # files within files
MAX_INPUTS = 5_000  # in one project, counting a file each time that it is read
MAX_EXPANDED_TOKENS = 400_000  # that one macro in running text comes to
MAX_PROJECT_WORK = 4_000_000  # tokens that all the macros and conditionals of one project come to,
WORK_PER_CHARACTER = 10  # and this many more for each character of its files
MAX_UNDECIDED_DEPTH = 8  # conditionals that cannot be decided, within each other
MAX_SURVEYED_ENTRIES = 20_000  # folders and text files that are searched for a stand-in's definition
MAX_SURVEYED_BYTES = 300_000_000
