import pytest

import hancrf


@pytest.fixture(scope="session")
def text(pku98):
    return pku98[0].take(slice(600))


@pytest.fixture(scope="session")
def gold(pku98):
    return pku98[1].take(slice(400))


@pytest.fixture(scope="session")
def standard(pku98):
    return hancrf.train(pku98[0])
