import pytest

from tests.support.other_games import viviiix_table


@pytest.fixture
def table(cast):
    return viviiix_table(cast)
