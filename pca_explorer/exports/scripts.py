"""Python and R scripts that give the same numbers, and a zip with all that they need."""

import json
from functools import partial
from typing import Literal

import numpy as np

from pca_core import Progress
from pca_core.base import Reals
from pca_core.fitting import TIE
from pca_explorer.analysis.result import Result
from pca_explorer.analysis.rotation import turn
from pca_explorer.exports.archive import zip_bytes
from pca_explorer.exports.command import PROJECT_FILE, command
from pca_explorer.exports.project import project_bytes
from pca_explorer.exports.scores import identity
from pca_explorer.exports.templating import render
from pca_explorer.tables.writing.csv import csv_bytes


def script(result: Result, name: Literal["pca.py", "pca.R"]) -> str:
    """Columns are taken by position, so the only text of the user's here is component names."""

    # A JSON string is a string in both languages.
    def names(of: Result) -> str:
        return ", ".join(json.dumps(each, ensure_ascii=False) for each in of.component_names(of.k))

    plain = result.unrotated
    return render(
        name,
        names=names(plain),
        flips=", ".join("-1" if index in plain.flips else "1" for index in range(result.k)),
        rotation=result.rotation,
        rotated_names=names(result),
        turn=[", ".join(map(repr, row)) for row in turn(result)[: result.rotated].tolist()],
        scaling=result.model.scaling,
        tie=TIE,
        estimated=result.data.filled is not None,
    )


def _by_variable(result: Result, values: Reals) -> bytes:
    titles = map(result.as_in_file.variable_title, range(len(result.variables)))
    label = identity(result.labels, result.data.rows)[0]
    return csv_bytes([label, *zip(titles, values.T, strict=True)])


def scripts_zip(result: Result, progress: Progress | None = None) -> bytes:
    line = command(result)
    inputs = {name: source.data for name, source in line.files.items()}
    tables = {"prepared.csv": partial(_by_variable, result, result.data.values)}
    if result.data.filled is not None:
        tables["estimated.csv"] = partial(_by_variable, result, result.data.filled.astype(np.int8))
    return zip_bytes(
        {
            **tables,
            **(inputs or {PROJECT_FILE: project_bytes(result.project, progress)}),
            "pca.py": script(result, "pca.py").encode(),
            "pca.R": script(result, "pca.R").encode(),
            "command.txt": f"{line.text}\n".encode(),
        },
        progress,
    )
