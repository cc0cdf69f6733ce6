"""Choices, spelled as options of `pca-explorer analyze`."""

from collections.abc import Iterator, Mapping
from typing import Any

ROLE_OPTIONS = {"variable": "variable", "group": "group", "label": "label", "ignored": "ignore"}
DELIMITER_WORDS = {"\t": "tab", " ": "space"}
AS_TYPED = (
    *("sheet", "decimal", "header_row", "encoding", "samples_in"),
    *("k", "scaling", "missing", "estimate_rank", "log", "most_variable", "max_components"),
    "confidence",
)


def options(changes: Mapping[str, Any]) -> Iterator[str]:
    """The words for these fields of a project. A field that has no option gives none."""
    for name, value in changes.items():
        if value is not None:
            yield from _words(name, value)


def _words(name: str, value: Any) -> list[str]:
    match name:
        case "roles":
            return [f"--{ROLE_OPTIONS[role]}={column}" for column, role in value.items() if role]
        case "missing_codes":
            return [f"--missing-code={code}" for code in value]
        case "code_columns":
            return [f"--missing-in={each}={code}" for code in value for each in value[code] or ()]
        case "kept_codes":
            return [f"--{'keep' if kept else 'guess'}-code={code}" for code, kept in value.items()]
        case "delimiter":
            return [f"--delimiter={DELIMITER_WORDS.get(value, value)}"]
        case "excluded_rows":
            return [f"--exclude-number={row + 1}" for row in value]
        case "excluded_groups":
            pairs = [(column, group) for column, groups in value.items() for group in groups or ()]
            return [word for pair in pairs for word in ("--exclude-group", *pair)]
        case "keep_units" | "keep_notes" | "keep_totals":
            return [f"--{'' if value else 'no-'}{name.replace('_', '-')}"]
        case "merge_spellings":
            return ["--no-keep-spellings" if value else "--keep-spellings"]
        case "flips":
            return [f"--flip={component + 1}" for component in value]
    return [f"--{name.replace('_', '-')}={value}"] if name in AS_TYPED else []
