"""`python -m benchmarks [PART ...]` prints a Markdown table for each part."""

import argparse
from importlib import import_module

PARTS = (
    "fit",
    "resampling",
    "kinds",
    "groups",
    "ranking",
    "rotation",
    "over_time",
    "read",
    "exports",
    "release",
    "responses",
    "app",
    "pages",
    "lessons",
    "classroom",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    for part in parts:
        print(f"\n### {part.capitalize()}\n")
        print("| Work | Beside | Ours | Theirs | Ratio | Goal |\n|---|---|--:|--:|--:|---|")
        for result in import_module(f"benchmarks.{part}").run():
            print(result, flush=True)


main()
