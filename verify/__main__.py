import os
import sys

# `python -m` puts the working folder first on the path, where a `z3.py` beside the notes would be run.
if not sys.flags.safe_path and os.path.realpath(sys.path[0]) == os.path.realpath(os.curdir):
    working_folder = sys.path.pop(0)
    if working_folder == os.path.dirname(os.path.dirname(__file__)):  # what we need may be installed beside us
        sys.path.append(working_folder)

from verify.cli import main

sys.exit(main())
