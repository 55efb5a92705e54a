import pytest

from tests.support.difficulty import JUMP, RAIN, add


@pytest.fixture
def jump(cast):
    return add(cast.creator, cast.land, JUMP)


@pytest.fixture
def rain(cast):
    return add(cast.creator, cast.land, RAIN)
