"""The bulk routines under the file formats, each against plain Python."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hancrf.crf.support.strings import Strings
from hancrf.interop.codecs.decimals import parse_numbers, spell_exactly, spell_fixed
from hancrf.interop.codecs.key_text import has_repeats, sort_order
from hancrf.interop.codecs.trie import NO_PARENT, Layout, build_trie, read_keys

KEYS = st.lists(st.text("ab\x01茶ÿ\U0010ffff", min_size=1, max_size=14), unique=True, max_size=60)


def parse_lines(text):
    data = np.frombuffer(bytearray(text), np.uint8)
    ends = np.flatnonzero(data == ord("\n"))
    values, stops = parse_numbers(data, np.append(0, ends[:-1] + 1))
    return np.where(stops == ends, values, np.nan)


def test_every_kind_of_float32_survives_as_text():
    patterns = np.random.default_rng(0).integers(0, 1 << 32, 100_000, np.uint32)
    tens = np.array([10.0**power for power in range(-45, 39)], np.float32).view(np.uint32)
    special = np.array([0, 1 << 31, 0x7F7FFFFF], np.uint32)
    weights = np.concatenate([patterns, tens - 1, tens, tens + 1, special]).view(np.float32)
    weights = weights[np.isfinite(weights)]
    text = spell_exactly(weights).tobytes()
    for parsed in (np.array(list(map(float, text.split()))), parse_lines(text)):
        assert parsed.astype(np.float32).tobytes() == weights.tobytes()


def test_numbers_parse_as_in_python():
    good = ["0", "-1.5", "+.25", "3.", "1e-3", "2.5E+10", "0.1234567890123456789012", "1" * 30]
    parsed = parse_lines("\n".join([*good, ""]).encode())
    assert parsed.tolist() == pytest.approx(list(map(float, good)), rel=1e-15)
    assert np.isnan(parse_lines(b"\n-\n.\n1e\n1.2.3\n1,5\nnan\n0x1\n")).all()


def test_fixed_places_print_as_in_c():
    values = np.append(np.random.default_rng(0).random(1000), [0, 1, 0.9999996, 4e-7, -12.5])
    assert spell_fixed(values, 6, "\t").tolist() == [f"{value:.6f}\t" for value in values]


@given(
    st.lists(st.text("a\0茶", max_size=4), max_size=8),
    st.sampled_from(["{}", "U01:{}", "same head {} same tail"]),
)
def test_repeated_keys_are_found(middles, form):
    keys = list(map(form.format, middles))
    assert has_repeats(Strings.of(keys)) == (len(set(keys)) < len(keys))


@given(KEYS)
def test_keys_sort_by_their_bytes(keys):
    assert [keys[at] for at in sort_order(Strings.of(keys))] == sorted(keys, key=str.encode)


@given(KEYS, st.sampled_from([Layout(0, 1, True), Layout(1, 0, False)]))
def test_a_trie_leads_each_key_to_its_leaf_and_back(keys, layout):
    trie = build_trie(Strings.of(keys), layout)
    for key, leaf in zip(keys, trie.leaves, strict=True):
        node = layout.root
        for code in [*(byte + layout.shift for byte in key.encode()), 0]:
            assert trie.parents[trie.base[node] + code] == node
            node = trie.base[node] + code
        assert node == leaf
    assert read_keys(trie, layout).tolist() == keys
    assert trie.base.max() + 256 < len(trie.base)


def test_hanlps_trie_has_hardly_a_free_cell():
    pairs = np.random.default_rng(0).integers(0x4E00, 0x5A00, (20_000, 2))
    keys = sorted({f"{chr(first)}{chr(second)}{first % 7}" for first, second in pairs})
    trie = build_trie(Strings.of(keys), Layout(1, 0, False))
    assert (trie.parents == NO_PARENT).mean() < 0.01
