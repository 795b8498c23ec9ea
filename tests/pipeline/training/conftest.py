import pytest

from hancrf.corpora.reading import read_corpus


@pytest.fixture(scope="session")
def text(golden):
    return read_corpus(golden / "segmentation" / "train.txt")


@pytest.fixture(scope="session")
def gold(golden):
    return read_corpus(golden / "segmentation" / "gold.txt")
