"""The `pca-explorer` command. Nothing heavy is imported until it is known what to do."""

import argparse
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pca_explorer.cli.arguments import add_choices, add_second_files, whole
from pca_explorer.notice import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    _write_any_letter()
    options = parser().parse_args(arguments)
    try:
        if options.command == "analyze":
            from pca_explorer.cli.analyze import analyze

            with _ending_tidily():
                analyze(options)
                sys.stdout.flush()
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
    except BrokenPipeError:  # as after `| head`. Python would try once more to write as it ends
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


def _write_any_letter() -> None:
    """Into a file or a pipe, Windows writes in a code page that may have no χ."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """A closed terminal or a `kill` ends the work as Ctrl-C does, and so leaves no drafts."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    usual = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():
        usual = []
    for number in usual:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in usual:
            signal.signal(number, signal.SIG_DFL)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="pca-explorer", description="Start the PCA Explorer app, or analyze a file."
    )
    top.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
    top.add_argument("--port", type=whole, help="port to listen on (8501, or the next free)")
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
    _add_second_files(analyze.add_argument_group("second files"))
    _add_output(analyze.add_argument_group("output"))
    return top


def _add_reading(group: argparse._ArgumentGroup) -> None:
    add_choices(group, "options")
    add = group.add_argument
    add("--keep-rows", action="store_true", help="keep rows that look like units, notes or totals")


def _add_fitting(group: argparse._ArgumentGroup) -> None:
    add_choices(group, "view", "settings")
    add = group.add_argument
    add("--exclude-row", action="append", metavar="LABEL", help="... leave out rows by label")


def _add_second_files(group: argparse._ArgumentGroup) -> None:
    group.description = (
        "Options of reading apply to these files with --join- or --new-rows- in front, as in "
        "--join-header-row 2 or --new-rows-sheet May."
    )
    add = group.add_argument
    add("--join", metavar="FILE", help="a table of groups, matched by row label")
    add_choices(group, "matching")
    add("--new-rows", metavar="FILE", help="rows to project and check, without refitting")
    add_second_files(group)


def _add_output(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--json", action="store_true", help="print JSON instead of a summary")
    add("--diagnostics", action="store_true", help="add suggested k, KMO, varimax and limits")
    add(
        "--out",
        type=_folder,
        metavar="DIR",
        help="write the scores, workbook, report and project there",
    )


def _folder(typed: str) -> str:
    """On Windows, a quoted folder that ends in a backslash arrives with a quote in its place."""
    return typed.removesuffix('"') if sys.platform == "win32" else typed
