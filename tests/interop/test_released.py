"""A file of each released format version opens for ever. Never write these again."""

from pathlib import Path

import pytest

import hancrf


def test_version_1_opens_whole():
    segmenter = hancrf.load(Path(__file__).parent / "released" / "version-1.hancrf")
    model = segmenter.model
    assert segmenter.segment("商品和服务") == ["商品", "和", "服务"]
    assert (len(model.templates), len(model.state_keys)) == (8, 51)
    assert abs(model.state_weights).sum() == pytest.approx(22.0512, abs=1e-3)
    assert abs(model.transition_weights).sum() == pytest.approx(3.7095, abs=1e-3)
    assert model.metadata["preset"] == "classic"
