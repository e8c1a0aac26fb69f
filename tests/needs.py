"""Tools that a test cannot do without: a skip on a user's machine, a failure in CI."""

import os
import shutil

import pytest


def lacking(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    """The path of the first of `names` that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or lacking(f"{names[0]} is not installed")
