"""A choice is declared once, and all that is made from the declaration agrees."""

import subprocess
import sys
from dataclasses import dataclass, fields, replace

import pytest

from pca_explorer.choices import CHOICES, PARTS, Project, Source
from pca_explorer.cli import parser
from pca_explorer.cli.arguments import typed_choices
from pca_explorer.declaration import Choice, Trait
from pca_explorer.exports.command import command
from pca_explorer.exports.methods import settings
from pca_explorer.exports.options import options
from tests.cli.test_analyze import analyze  # noqa: F401
from tests.data import analysed, animals, codes


def test_an_unknown_name_raises():
    with pytest.raises(ValueError, match="scalling"):
        Project(Source("t.csv", b"")).changed({"scalling": "none"})
    with pytest.raises(KeyError, match="scalling"):
        list(options({"scalling": "none"}))


def test_a_field_must_say_whether_it_has_an_option():
    @dataclass
    class Part:
        forgotten: int = 0

    with pytest.raises(TypeError, match="forgotten needs an Option"):
        Choice.of("settings", fields(Part)[0])


def test_no_two_parts_share_a_name_and_every_allowed_value_is_worded():
    assert len(CHOICES) == sum(len(fields(part)) for part in PARTS.values())
    for choice in CHOICES.values():
        if choice.allowed and choice.wording and choice.wording.values:
            worded = [each for each in choice.wording.values if not isinstance(each, bool)]
            assert tuple(worded) == choice.allowed


def test_options_are_read_as_they_are_written():
    changes = {
        "delimiter": "\t",
        "header_row": 0,
        "missing_codes": ("-9", "x"),
        "kept_codes": {"9": False, "all": True},
        "keep_notes": False,
        "merge_spellings": False,
        "roles": {"a": "ignored", "b": "group"},
        "estimate_rank": 0,
        "excluded_rows": (0, 4),
        "log": "all",
        "flips": (1,),
        "confidence": 0.99,
    }
    assert typed_choices(parser().parse_args(["analyze", "t.csv", *options(changes)])) == changes


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--confidence=1", "--confidence must be from 0.5 to 0.9999.\n"),
        ("--confidence=nan", "--confidence must be from 0.5 to 0.9999.\n"),
        ("--most-variable=1", "--most-variable must be 2 or more.\n"),
    ],
)
def test_options_keep_the_declared_bounds(analyze, option, message):  # noqa: F811
    assert analyze(option) == (2, "", message)


def test_a_choice_without_an_option_sends_the_command_through_the_project(monkeypatch):
    monkeypatch.setitem(CHOICES, "log", replace(CHOICES["log"], said=(Trait.NO_OPTION,)))
    assert codes(command(analysed(animals(), log="all")).notices) == ["not-in-command"]


def test_the_list_of_settings_has_the_declared_names():
    listed = settings(analysed(animals(), most_variable=3, arrows=2))
    assert (listed["Most variable kept"], listed["Logarithms"]) == ("3", "none")
    assert "Most arrows" not in listed


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from pca_explorer.cli import parser; parser().format_help();"
        "print(sorted({'numpy', 'polars', 'streamlit'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
