import pytest

from hancrf import HancrfError


@pytest.fixture(scope="module")
def compounds(segmenter_of):
    """Joins everything, and most firmly 北京 and 大学."""
    weights = {"U": [0, 0, 1, -1], "U:北京": [3, 0, 3, 0], "U:大学": [3, 0, 3, 0]}
    return segmenter_of("U U:%x[0,0]%x[1,0]", weights)


def test_each_word_is_followed_by_its_parts_with_their_offsets(compounds):
    assert compounds.index("茶 北京大学") == [
        *(("茶", 0, 1), ("北京大学", 2, 6), ("北京", 2, 4), ("大学", 4, 6))
    ]
    assert compounds.index("") == []


def test_entries_inside_a_word_are_given_and_forbidden_words_are_not(compounds):
    segmenter = compounds.with_bonuses(["京大", "大学"], [0.01, -float("inf")])
    assert [word for word, *_ in segmenter.index("北京大学")] == ["北京大学", "北京", "京大"]


def test_the_least_length_can_be_chosen(compounds):
    words = lambda shortest: " ".join(w for w, *_ in compounds.index("北京大学", False, shortest))  # noqa: E731
    assert words(1) == "北京大学 北京 北 京 大学 大 学"
    assert words(3) == "北京大学"
    with pytest.raises(HancrfError, match="1 character or more"):
        words(0)


def test_a_phrase_gives_its_words_and_no_safeguard_is_broken(splitter):
    segmenter = splitter.with_dictionary(["Green Tea", "een", "25"])
    found = [word for word, *_ in segmenter.index("Green Tea 3.25", shortest=1)]
    assert found == ["Green Tea", "Green", "Tea", "3.25"]


def test_a_very_long_word_is_left_whole(joiner):
    assert joiner.index("茶" * 5000) == [("茶" * 5000, 0, 5000)]


def test_an_exact_word_that_has_a_space_at_its_end_is_also_given_without(joiner):
    assert joiner.index(" 绿茶", exact=True) == [(" 绿茶", 0, 3), ("绿茶", 1, 3)]
    assert joiner.index("绿茶 ", exact=True) == [("绿茶 ", 0, 3), ("绿茶", 0, 2)]
