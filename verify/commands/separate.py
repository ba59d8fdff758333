"""`verify separate`: whether two classes are linearly separable, with a certificate either way."""

from __future__ import annotations

import argparse
import io
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from verify.commands.arguments import add_force, wrong_call
from verify.documents.files import start_of
from verify.documents.source import SourceError
from verify.report.outputs import check_output, write_outputs
from verify.report.text import error_line
from verify.svm import Overlap, Separation, separate
from verify.svm.answer import as_json, as_text
from verify.svm.tables.dataset import Dataset, read_dataset

PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA.csv", help="one row for each point")
    parser.add_argument("--label", metavar="COLUMN", help="its name, or its number from 1 (default: the last column)")
    parser.add_argument("--positive", metavar="V", help="the positive class (default: the greater of two)")
    parser.add_argument("--negative", metavar="V", help="the negative class (default: every other row)")
    parser.add_argument("--plot", type=Path, metavar="FILE", help=f"draw the answer: {', '.join(PLOT_SUFFIXES)}")
    add_force(parser, "--plot")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    reading = parser.add_argument_group("reading the file")
    reading.add_argument("--ignore", action="append", default=[], metavar="COLUMN", help="leave out; may be repeated")
    reading.add_argument("--header", action=argparse.BooleanOptionalAction, help="whether a line names the columns")
    reading.add_argument("--decimal", choices=("point", "comma"), help="the decimal mark, where 1,234 is ambiguous")
    reading.add_argument("--encoding", default="utf-8", help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    if args.plot:
        _check_plot(args.plot)
        check_output(args.plot, [args.data], args.force)
    try:
        data = read_dataset(
            args.data,
            label=args.label,
            positive=args.positive,
            negative=args.negative,
            ignore=args.ignore,
            header=args.header,
            decimal=args.decimal,
            encoding=args.encoding,
        )
        certificate = separate(data.rows, data.signs)
        _refuse_separation_by_row_number(args.data, data, certificate)
    except SourceError as error:
        print(error_line(error), file=sys.stderr)
        return 2
    print((as_json if args.format == "json" else as_text)(data, certificate))
    if args.plot:
        write_outputs({args.plot: _picture(args.plot.suffix, data, certificate)}, [args.data], args.force)
    return 0


def _refuse_separation_by_row_number(path: Path, data: Dataset, certificate: Separation | Overlap) -> None:
    """Rows that are sorted by class are always separable by their numbers."""
    if data.counter is None or isinstance(certificate, Overlap):
        return
    if isinstance(separate(np.delete(data.rows, data.counter, axis=1), data.signs), Overlap):
        column = data.columns[data.counter]
        raise SourceError(
            start_of(str(path)),
            f"the classes are separable only with {column}, which seems to number the rows; "
            f"give --ignore {column.split()[-1]}, or add a header that names it if it is a feature",
        )


def _check_plot(path: Path) -> None:
    if path.suffix.lower() not in PLOT_SUFFIXES:
        wrong_call(f"--plot: {path} must end in one of {', '.join(PLOT_SUFFIXES)}")
    if not path.parent.is_dir():
        wrong_call(f"--plot: there is no folder {path.parent}; make it first")
    if find_spec("matplotlib") is None:
        wrong_call("--plot needs matplotlib: pip install matplotlib")


def _picture(suffix: str, data: Dataset, certificate: Separation | Overlap) -> bytes:
    from verify.svm.plot import draw

    picture = io.BytesIO()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            draw(data, certificate).savefig(picture, format=suffix[1:].lower(), dpi=130)
    except OverflowError:
        wrong_call("--plot: the numbers are beyond the range of floats; rescale them to draw them")
    return picture.getvalue()
