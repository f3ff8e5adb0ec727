"""A feature is a package, so few files lie loose."""

import pytest

from tests.support.needs import ROOT


@pytest.mark.parametrize(
    ("folder", "most"),
    [("gateway", 6), ("actors", 5), ("actors/skills", 4), ("actors/sim/server", 8)],
)
def test_few_files_lie_loose(folder, most):
    loose = [path.name for path in (ROOT / folder).glob("*.*") if path.is_file()]
    assert len([name for name in loose if not name.startswith(".")]) <= most, loose
