"""The `pca-explorer` command. Nothing heavy is imported until it is known what to do."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial

from pca_explorer.notice import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    try:
        if options.command == "analyze":
            from pca_explorer.cli.analyze import analyze

            analyze(options)
        else:
            from pca_explorer.cli.serve import serve

            serve(options.host, options.port, not options.no_browser, options.allow_host)
    except InputError as error:
        from pca_explorer.cli.hints import with_hints

        print(with_hints(error.notice), file=sys.stderr)
        return 2
    except MemoryError:
        from pca_explorer.notice import out_of_memory

        print(out_of_memory(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _whole(text: str, least: int = 0) -> int:
    if not text.isdecimal() or not least <= int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
    return int(text)


def _positive(text: str) -> int:
    return _whole(text, least=1)


class _Answer(argparse.Action):
    """Opposite options about the same value, of which the last counts."""

    def __call__(
        self, _: object, options: argparse.Namespace, value: object, __: object = None
    ) -> None:
        setattr(options, self.dest, {**(getattr(options, self.dest) or {}), str(value): self.const})


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="pca-explorer", description="Start the PCA Explorer app, or analyze a file."
    )
    top.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
    top.add_argument("--port", type=_positive, help="port to listen on (8501, or the next free)")
    top.add_argument("--no-browser", action="store_true", help="do not open a browser")
    top.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="also answer to this host name, such as a proxy's; may repeat",
    )
    analyze = top.add_subparsers(dest="command").add_parser(
        "analyze",
        help="print the app's analysis of a file",
        description="The app's analysis, with the app's defaults. Options marked ... may repeat.",
    )
    analyze.add_argument("file", metavar="FILE", help="a table, or a .pca project")
    _add_reading(analyze.add_argument_group("reading"))
    _add_fitting(analyze.add_argument_group("analysis"))
    _add_output(analyze.add_argument_group("output"))
    return top


def _add_reading(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--delimiter", metavar="D", help="one character, 'tab', or 'space' for runs of spaces")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--header-row", type=int, metavar="N", help="the row with the names; 0 for none")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1251 or shift_jis")
    add("--samples-in", choices=["rows", "columns"], help="where the samples are (rows)")
    add("--missing-code", action="append", metavar="X", help="... a value that means missing")
    add(
        "--missing-in",
        action="append",
        metavar="COL=X",
        help="... a number that means missing in this column",
    )
    answer = partial(add, action=_Answer, dest="kept_codes", metavar="X")
    answer("--keep-code", const=True, help="... X is a number, not a code for missing; or 'all'")
    answer("--guess-code", const=False, help="... X is missing where it looks like a code")
    add("--keep-rows", action="store_true", help="keep rows that look like units, notes or totals")
    switch = partial(add, action=argparse.BooleanOptionalAction)
    switch("--keep-units", help="keep rows of words under the header")
    switch("--keep-notes", help="keep rows that look like notes or headings")
    switch("--keep-totals", help="keep rows that look like totals")
    switch("--keep-spellings", help="keep groups apart that differ by case")
    add("--join", metavar="FILE", help="a table of groups, matched by row label")


def _add_fitting(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--k", type=_positive, metavar="N", help="components to keep (2)")
    add("--scaling", choices=["standard", "none", "pareto"], help="(standard)")
    add("--missing", choices=["auto", "drop", "mean", "estimate"], help="what to do about gaps")
    add("--estimate-rank", type=_whole, metavar="N", help="components used to estimate gaps")
    add("--log", choices=["none", "skewed", "all"], help="variables to take logarithms of (none)")
    add("--most-variable", type=_positive, metavar="N", help="keep the N variables that vary most")
    add("--max-components", type=_positive, metavar="N", help="compute the first N only")
    add("--variable", action="append", metavar="COL", help="... analyse this column too")
    add("--group", action="append", metavar="COL", help="... use this column as a group")
    add("--label", action="append", metavar="COL", help="... name the rows by this column")
    add("--ignore", action="append", metavar="COL", help="... leave this column out")
    add("--exclude-row", action="append", metavar="LABEL", help="... leave out rows by label")
    add(
        "--exclude-number",
        action="append",
        type=_positive,
        metavar="N",
        help="... leave out the N-th row of data",
    )
    add(
        "--exclude-group",
        action="append",
        nargs=2,
        metavar=("COL", "VALUE"),
        help="... leave out a group",
    )
    add("--flip", action="append", type=_positive, metavar="N", help="... mirror component N")
    add("--new-rows", metavar="FILE", help="rows to project and check, without refitting")
    add("--confidence", type=float, metavar="P", help="of the outlier limits (0.95)")


def _add_output(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--json", action="store_true", help="print JSON instead of a summary")
    add("--diagnostics", action="store_true", help="add suggested k, KMO, varimax and limits")
    add("--out", metavar="DIR", help="write the scores, workbook, report and project there")
