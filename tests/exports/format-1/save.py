"""Saved the projects beside it, and their figures. It needs commit 8dffca5 on the Python path."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from pca_explorer.analysis.choices import Project

from pca_explorer.analysis.run import run
from pca_explorer.exports.project import project_bytes
from pca_explorer.tables.table import Source

HERE = Path(__file__).parent


def plants(rows=20, seed=0):
    random = np.random.default_rng(seed)
    size = random.normal(size=(rows, 1)) * [1, 0.8, 0.6, -0.5]
    values = np.exp(2 + 0.4 * (size + 0.6 * random.normal(size=(rows, 4)))).round(2)
    frame = pd.DataFrame(values, columns=["height", "width", "mass", "shade"])
    frame.insert(0, "name", [f"plant {chr(97 + row)}" for row in range(rows)])
    return frame.assign(kind=np.resize(["Tree", "shrub", "herb", "tree"], rows))


def csv(frame, **how):
    return Source("table.csv", frame.to_csv(index=False, **how).encode())


def workbook():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as book:
        plants(12, 1).to_excel(book, sheet_name="Spring", index=False, startrow=2)
        plants().to_excel(book, sheet_name="Autumn", index=False)
    return Source("book.xlsx", buffer.getvalue())


def untidy():
    """Every kind of row that the reader leaves out, above and below the chosen ones."""
    head, *rows = csv(plants()).data.decode().splitlines()
    lines = ["Garden survey", "", head, ",cm,cm,g,%,", *rows[:3], "# second visit", *rows[3:6]]
    lines += ["", head, *rows[6:10], "Subtotal,80,75,70,72,", *rows[10:]]
    lines += ["Total,160,150,140,150,", "Source: our garden"]
    return Source("untidy.csv", "\n".join(lines).encode())


def with_line(place, line):
    """A row that a better reader may count otherwise, which would shift the chosen one."""
    lines = csv(plants()).data.decode().splitlines()
    lines.insert(place, line)
    return Source("table.csv", "\n".join(lines).encode())


def with_cells(value, *cells):
    frame = plants()
    for row, column in cells:
        frame.iloc[row, column] = value
    return csv(frame)


def genes():
    counts = np.random.default_rng(2).poisson(np.geomspace(2, 900, 24)[:, None], (24, 6))
    frame = pd.DataFrame(counts, columns=[f"sample {number}" for number in range(1, 7)])
    frame.insert(0, "gene", [f"G{number}x" for number in range(24)])
    return csv(frame)


GAPS = [(1, 1), (4, 2), (7, 3), (9, 1), (15, 4)]
SPARSE = [(3, 1), (3, 2), (3, 3)]
CASES = {
    "plain": (csv(plants()), {}),
    "two-variables": (csv(plants()[["name", "height", "width"]]), {}),
    "semicolons": (csv(plants(), sep=";", decimal=","), {"scaling": "none"}),
    "no-header": (csv(plants(), header=False), {"excluded_rows": (0,)}),
    "turned": (genes(), {"samples_in": "columns", "excluded_rows": (2,)}),
    "not-turned": (genes(), {"excluded_rows": (2,)}),
    "sheet-chosen": (workbook(), {"sheet": "Spring", "excluded_rows": (4,)}),
    "sheet-guessed": (workbook(), {}),
    "exclusions": (untidy(), {"excluded_rows": (4, 7, 13), "excluded_groups": {"kind": ("herb",)}}),
    "keep-rows": (untidy(), {"keep_rows": True, "missing": "drop", "excluded_rows": (6, 16)}),
    "spellings": (
        csv(plants()),
        {"merge_spellings": False, "excluded_groups": {"kind": ("tree",)}},
    ),
    "roles": (csv(plants().assign(year=[2020, 2021] * 10)), {"roles": {"mass": "ignored"}}),
    "joined": (
        csv(plants()),
        {
            "joined": csv(plants()[["name"]].assign(bed=["north", "south", "east", "west"] * 5)),
            "excluded_groups": {"bed": ("east",)},
        },
    ),
    "new-rows": (csv(plants()), {"new_rows": csv(plants(3, 5)), "k": 3}),
    "code-chosen": (with_cells(-999, (2, 1)), {"missing_codes": ("-999",)}),
    "code-unnoticed": (with_cells(-999, (2, 1), (8, 1)), {}),
    "logs": (csv(plants()), {"log": "all", "most_variable": 3, "scaling": "pareto"}),
    "gaps-dropped": (with_cells(np.nan, *SPARSE), {}),
    "gaps-mean": (with_cells(np.nan, *GAPS), {"missing": "mean"}),
    "gaps-estimated": (with_cells(np.nan, *GAPS), {"estimate_rank": 1}),
    "gaps-mostly": (with_cells(np.nan, *SPARSE), {"missing": "mean"}),
    "row-of-limits": (with_line(1, "LOD,0.1,0.1,0.5,0.2,"), {"excluded_rows": (9,)}),
    "row-of-means": (with_line(6, "Mittelwert Beet 1,7.5,7.4,7.3,7.6,"), {"excluded_rows": (9,)}),
    "row-of-groups": (with_line(0, ",Size,,Other,,"), {"excluded_rows": (9,)}),
    "names": (csv(plants()), {"k": 3, "names": {0: "Size"}, "flips": (1,)}),
}

figures = []
for name, (source, choices) in CASES.items():
    result = run(Project(source).changed(choices))
    (HERE / f"{name}.pca").write_bytes(project_bytes(result.project))
    found = {
        "rows": result.labels.of(result.data.rows),
        "variables": result.variables,
        "groups": result.labels.groups,
        "components": result.component_names(result.k),
        "eigenvalues": result.model.eigenvalues.tolist(),
        "first_scores": result.scores()[0].tolist(),
        "new_scores": result.new and result.model.project(result.new.values, result.k).tolist(),
    }
    figures.append(f'"{name}": {json.dumps(found)}')
(HERE / "figures.json").write_text("{\n" + ",\n".join(figures) + "\n}\n")
