"""A project in which nearly every choice differs from its default, and ways to read exports."""

import io
from html.parser import HTMLParser

import numpy as np
import pandas as pd

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project
from tests.data import animals, source

CHOICES = {
    **{"delimiter": ",", "missing_codes": ("-999",), "header_row": 1},
    **{"scaling": "pareto", "roles": {"home": "ignored"}, "missing": "mean", "log": "all"},
    **{"excluded_rows": (1, 4), "excluded_groups": {"kind": ("fox",)}, "max_components": 4},
    **{
        "k": 3,
        "colour": "diet",
        "shape": "kind",
        "axes": (0, 2),
        "shown_variables": ("mass", "heat"),
    },
    **{"arrows": 3, "outline": "hull", "point_labels": True, "component": 1, "row": 3},
    **{"names": {0: "Size"}, "flips": (1,), "confidence": 0.99, "whole_report": True},
    **{"titles": {"scores": "Animals"}, "font_size": 15, "point_size": 9, "palette": "muted"},
    **{"group_colours": {"meat": "#123456"}, "width_cm": 12.5, "height_cm": 10.0, "dpi": 150},
}


def everything():
    frame = animals(30)
    frame.loc[0, "mass"] = -999
    diets = frame[["name"]].assign(diet=np.where(frame.index % 2, "meat", "fish"))
    files = {"joined": source(diets, "diets.csv"), "new_rows": source(animals(5, 1), "new.csv")}
    return Project(source(frame)).changed(CHOICES).changed(CHOICES | files)


def whole(result):
    """With every topic in its report."""
    return run(result.project.changed({"whole_report": True}), result)


def read_csv(data):
    return pd.read_csv(io.BytesIO(data))


def read_sheets(data):
    return pd.read_excel(io.BytesIO(data), sheet_name=None, engine="openpyxl")


class Report(HTMLParser):
    """The tags, the text outside scripts, the figures' JSON, and the tables by caption."""

    def __init__(self, data):
        super().__init__()
        self.tags, self.text, self.drawings, self.tables, self.inside = [], "", [], {}, None
        self.feed(data.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.inside = tag
        self.drawings += [value for name, value in attributes if name == "data-drawing"]
        if tag == "tr":
            self.rows.append([])

    def handle_endtag(self, tag):
        self.inside = None

    def handle_data(self, data):
        if self.inside not in ("script", "style"):
            self.text += data
        if self.inside == "caption":
            self.rows = self.tables[data] = []
        elif self.inside in ("th", "td"):
            self.rows[-1].append(data)

    def numbers(self, caption):
        rows = self.tables[caption][1:]
        return np.array(
            [[float(cell.strip("%").replace(",", "")) for cell in row[1:]] for row in rows]
        )
