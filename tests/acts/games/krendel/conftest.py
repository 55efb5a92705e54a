import pytest

from tests.support.other_games import krendel_table


@pytest.fixture
def table(cast):
    return krendel_table(cast)
