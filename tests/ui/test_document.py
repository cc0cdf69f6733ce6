"""What a browser stores has to open again, also in later versions."""

import json
from pathlib import Path

import pytest

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from pca_explorer.exports.project import project_files, project_json
from pca_explorer.notice import InputError
from pca_explorer.tables.samples.generators import Recipe
from pca_explorer.ui.keeping.document import parts_of, work_from
from pca_explorer.ui.keeping.handover import DOCUMENT
from pca_explorer.ui.samples import sample_project
from pca_explorer.ui.work import Work
from tests.exports.everything import everything


def contents(project):
    files = [file.data for file in project_files(project).values()]
    return project_json(project), files, getattr(project.source, "recipe", None)


def test_all_of_it_comes_back_and_generated_data_are_not_stored():
    groups, photo = Source("groups.csv", b"cluster,site\nA,x\n"), Source("me.png", b"pixels")
    shown = sample_project("clusters", Recipe(seed=5)).changed({"k": 3, "joined": groups})
    own = {"own": everything(), "typed": Project(Source("Typed table", b"x,y\n1,2\n3,5\n"))}
    own["clusters"] = shown
    small = {"line": "30"}, photo, {"curve": Recipe(noise=1)}, frozenset({"wine"}), "a"
    parts = parts_of(Work(shown, own, *small), "Data")
    assert shown.source.data not in parts.values()

    work, page = work_from(parts)
    assert page == "Data" and contents(work.project) == contents(shown)
    assert {key: contents(each) for key, each in work.own.items()} == {
        key: contents(each) for key, each in own.items()
    }
    assert (work.photo.name, work.photo.data) == ("me.png", b"pixels")
    assert (work.choices, work.recipes, work.joined_to, work.piece) == (small[0], *small[2:])


def test_version_1_still_opens():
    saved = json.loads(Path(__file__).with_name("stored-1.json").read_text("utf-8"))
    work, page = work_from({part: text.encode() for part, text in saved.items()})
    result = run(work.project)
    assert (page, work.choices, work.own) == ("Variables", {"line": "30"}, {"own": work.project})
    assert (result.rows, result.k) == (4, 2)
    assert result.model.eigenvalues == pytest.approx([30.38486432, 6.61513568])


def edited(old, new):
    def edit(parts):
        assert old in parts[DOCUMENT]
        return parts | {DOCUMENT: parts[DOCUMENT].replace(old, new)}

    return edit


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda parts: {}, "damaged"),
        (lambda parts: {DOCUMENT: parts[DOCUMENT]}, "damaged"),
        (lambda parts: {part: data[:-1] for part, data in parts.items()}, "damaged"),
        (
            lambda parts: dict.fromkeys(parts, b"a,b\n1,2\n") | {DOCUMENT: parts[DOCUMENT]},
            "damaged",
        ),
        (edited(b'"sample":null', b'"sample":["unknown",{}]'), "damaged"),
        (edited(b'"dpi": ', b'"dpi": -'), "damaged"),
        (edited(b'"version":1', b'"version":99'), "newer"),
        (edited(b'"version": ', b'"version": 9'), "newer"),
    ],
)
def test_a_bad_copy_is_explained(damage, cause):
    with pytest.raises(InputError, match=cause):
        work_from(damage(parts_of(Work(everything()), "Data")))
