"""The manual's examples run, and its links and options exist."""

import doctest
import re
import shlex
import shutil
from urllib.parse import parse_qsl

import pytest

from pca_explorer.cli import main, parser
from tests.browser.driver import ROOT
from tests.ui.pages import Pages

DOCS = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
PROGRAMS = ROOT / "docs" / "programs.md"
ADDRESSES = re.findall(r"^/(\w+)\?(\S+)$", "\n".join(DOCS.values()), re.MULTILINE)


def test_the_python_examples():
    outcome = doctest.testfile(str(PROGRAMS), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_the_analyze_examples(tmp_path, monkeypatch):
    shutil.copy(ROOT / "pca_explorer" / "tables" / "iris.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^pca-explorer (analyze .*)", DOCS[PROGRAMS], re.MULTILINE)
    assert {main(shlex.split(command)) for command in commands} == {0}


def test_the_hosting_examples_are_valid_commands():
    commands = re.findall(r"pca-explorer (--.*)$", DOCS[ROOT / "docs" / "hosting.md"], re.MULTILINE)
    assert {parser().parse_args(shlex.split(each)).host for each in commands} == {
        "0.0.0.0",
        "127.0.0.1",
    }


@pytest.mark.parametrize("command", [["--help"], ["analyze", "--help"]])
def test_every_option_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit):
        main(command)
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert options and options <= set(re.findall(r"--[a-z-]+", DOCS[PROGRAMS]))


@pytest.mark.parametrize(("page", "query"), ADDRESSES)
def test_the_example_addresses_open_as_given(page, query):
    assert Pages(page, **dict(parse_qsl(query))).space.bad_link_values == []


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", DOCS[path])
    assert [target for target in targets if not (path.parent / target).exists()] == []
