"""Checks small labelled documents, and counts those that get their label. Exits 1 if one is wrong.

    python benchmarks/labelled_documents.py [FILE.toml ...]

"Wrong" is a bad document passed or a true one refuted. A refusal or an `unknown` is a miss.
"""

import argparse
import contextlib
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.documents.papers import label_earned  # noqa: E402

FILES = [ROOT / "tests" / "documents" / "labelled.toml", *sorted((ROOT / "benchmarks" / "documents").iterdir())]


def outcome(case):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        wanted, earned = case["want"], label_earned(case)
    is_wrong = earned == "proved" or (wanted, earned) == ("proved", "refuted")
    return "right" if earned == wanted else "wrong" if is_wrong else "missed"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    print("| file | right | missed | wrong |\n|---|---|---|---|")
    any_wrong = False
    for path in parser.parse_args().files:
        found = {name: outcome(case) for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()}
        right, missed, wrong = (
            [name for name in found if found[name] == kind] for kind in ("right", "missed", "wrong")
        )
        print(f"| `{path.name}` | {len(right)} of {len(found)} | {len(missed)} | {', '.join(wrong) or 0} |", flush=True)
        any_wrong |= bool(wrong)
    return int(any_wrong)


if __name__ == "__main__":
    sys.exit(main())
