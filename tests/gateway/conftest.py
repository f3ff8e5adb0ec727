from functools import partial

import pytest

from tests.gateway.table import open_table


@pytest.fixture
def opened(tmp_path):
    """`async with opened() as table`, with `tmp_path` as the state directory."""
    return partial(open_table, tmp_path)
