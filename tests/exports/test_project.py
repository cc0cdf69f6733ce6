import io
import json
import tracemalloc
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from isal import isal_zlib

from pca_explorer.analysis.run import run
from pca_explorer.choices import Project, Source
from pca_explorer.exports.archive import zip_bytes
from pca_explorer.exports.project import project_bytes, project_from
from pca_explorer.exports.workbook import workbook_bytes
from pca_explorer.notice import InputError
from tests.data import analysed, animals, csv
from tests.exports.everything import everything

# Saved by format 1, and never to be saved again: every later release must open it.
VERSION_1 = (Path(__file__).parent / "version-1.pca").read_bytes()


def opened(data):
    return project_from(Source("any name", data))


def refusal(data):
    with pytest.raises(InputError) as caught:
        opened(data)
    return caught.value.notice


def members():
    with zipfile.ZipFile(io.BytesIO(VERSION_1)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(**parts):
    document = json.loads(members()["project.json"]) | parts
    return zip_bytes(members() | {"project.json": json.dumps(document).encode()})


def test_every_choice_and_file_comes_back():
    project = everything()
    back = opened(project_bytes(project))
    files = {name: getattr(project, name) for name in ("source", "joined", "new_rows")}
    assert replace(back, **files) == project
    for name, file in files.items():
        assert (getattr(back, name).name, getattr(back, name).data) == (file.name, file.data)


def test_a_version_1_file_still_opens():
    result = run(opened(VERSION_1))
    assert (result.rows, result.k, result.flips, result.colour) == (18, 3, (1,), "diet")
    assert result.component_names(2) == ["PC1: Size", "PC2"]
    assert result.scaling == "pareto"
    assert result.project.style.group_colours == {"meat": "#123456"}
    assert len(result.new.rows) == 5


def version_1(name):
    return opened((Path(__file__).parent / f"version-1-{name}.pca").read_bytes())


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("code", "p q s t u"),  # q has -999, which format 1 read as a number
        ("kept", "ash elm fig oak rue yew ivy Total"),
        ("left", "ash elm oak rue yew ivy"),
    ],
)
def test_a_version_1_file_is_read_as_it_was_then_and_stays_so(name, rows):
    for project in (version_1(name), opened(project_bytes(version_1(name)))):
        result = run(project)
        assert result.labels.of(result.data.rows) == rows.split()
        assert not np.isnan(result.new.values if result.new else 0).any()
        assert result.data.filled is None


@pytest.mark.parametrize(
    "data", [b"", csv(animals()), workbook_bytes(analysed(animals()))], ids=len
)
def test_any_other_file_starts_a_new_project(data):
    source = Source("analysis.pca", data)
    assert project_from(source) == Project(source)


def test_a_project_zipped_again_in_another_order_opens():
    assert opened(zip_bytes(dict(reversed(members().items())))).view.k == 3


def test_a_newer_file_asks_for_an_update_whatever_else_it_holds():
    notice = refusal(edited(version=3, view="something new"))
    assert notice.code == "newer-project" and "Update" in notice.message


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"view": {"k": 0}}, "view.k"),
        ({"settings": {"scaling": "cubic"}}, "settings.scaling"),
        ({"style": {"group_colours": {"a": "url(x)"}}}, "group_colours"),
        ({"files": {}}, "no data file"),
        ({"files": {"source": "a", "../up": "b"}}, "files"),
        ({"format": "other"}, "format"),
    ],
)
def test_a_bad_value_is_named(parts, cause):
    notice = refusal(edited(**parts))
    assert notice.code == "damaged-project" and cause in notice.message


def test_damage_is_reported():
    flipped = bytearray(VERSION_1)
    flipped[len(flipped) // 2] ^= 1
    cases = [
        VERSION_1[:-30],
        VERSION_1[:60],
        bytes(flipped),
        zip_bytes({"project.json": members()["project.json"]}),
        zip_bytes({"project.json": b"{"}),
        zip_bytes({"project.json": b'{"x":' + b"[" * 100_000}),
    ]
    assert {refusal(data).code for data in cases} == {"damaged-project"}


def refusal_in_little_memory(data):
    tracemalloc.start()
    try:
        code = refusal(data).code
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()
    return code


@pytest.mark.parametrize("limit", ["PCA_EXPLORER_MAX_UNPACKED_MB", "PCA_EXPLORER_MAX_FILE_MB"])
def test_a_large_project_is_refused_before_it_is_unpacked(monkeypatch, limit):
    monkeypatch.setenv(limit, "10")
    assert (
        refusal_in_little_memory(zip_bytes(members() | {"source": bytes(20_000_000)}))
        == "too-large"
    )


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_false_size_unpacks_no_more_than_it_states(method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members().items():
            if name == "source":
                archive.writestr(name, bytes(20_000_000), method)
                archive.getinfo(name).file_size = 100
            else:
                archive.writestr(name, data)
    assert refusal_in_little_memory(buffer.getvalue()) == "damaged-project"


def test_a_zip_of_tables_with_some_other_json_is_no_project():
    packed = Source("all.zip", zip_bytes({"t.csv": b"a,b", "study/bioproject.json": b"{}"}, None))
    assert project_from(packed) == Project(packed)


def test_zipfile_still_takes_the_quick_compressor():
    """It is set through a private name. Without it the files are right, but three times as slow."""
    data = "".join(f"{number**2}," for number in range(5000)).encode()
    packer = isal_zlib.compressobj(1, wbits=-15)
    packed = packer.compress(data) + packer.flush()
    assert packed != zlib.compress(data, 1, wbits=-15)
    assert packed in zip_bytes({"squares": data})


def test_a_zip_from_windows_unpacks_elsewhere_with_its_accents_and_usual_permissions(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("zipfile.sys", SimpleNamespace(platform="win32"))
        packed = zip_bytes({"été.csv": b"a"})
    (member,) = zipfile.ZipFile(io.BytesIO(packed)).infolist()
    assert (member.create_system, member.external_attr >> 16 & 0o777) == (3, 0o644)
