"""What some tests need from outside the project. Missing, they skip, except in CI."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(reason):
    if os.environ.get("MCBODY_NO_SKIPS"):
        pytest.fail(f"may not skip here: {reason}", pytrace=False)
    pytest.skip(reason)


def shared(relative):
    """A path in the reference data, which is kept outside the repository."""
    path = Path(os.environ.get("MCBODY_REFERENCE_DATA") or ROOT.parent / "shared") / relative
    if not path.exists():
        missing(f"needs {path}: see docs/internals/testing.md")
    return path
