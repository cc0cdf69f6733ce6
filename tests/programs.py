"""Programs that some tests need, and that a developer may not have."""

import os

import pytest


def needed(path, name):
    """The path, if there is one. In CI a missing program fails the test, and elsewhere skips it."""
    if not path:
        (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(
            f"{name} is not on PATH"
        )
    return path
