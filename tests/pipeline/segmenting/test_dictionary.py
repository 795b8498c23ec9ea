import pytest

from hancrf import HancrfError


@pytest.mark.parametrize("exact", [False, True])
def test_an_entry_moves_a_boundary_in_its_own_segmenter_only(exact, tea):
    assert tea.segment("新茶叶片", exact) == ["新茶", "叶片"]
    other = tea.with_dictionary(["茶叶"])
    assert other.segment("新茶叶片", exact) == ["新", "茶叶", "片"]
    assert tea.segment("新茶叶片", exact) == ["新茶", "叶片"]


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("entry", ["QX-7型", "青·岚", "𠮷野家", "🍵", "C++", "Node.js框架", "岚"])
def test_an_entry_of_any_characters_is_one_word(entry, exact, splitter, joiner):
    for segmenter in (splitter, joiner):
        forced = segmenter.with_dictionary([entry], force=True)
        assert forced.segment(f"买{entry}吧", exact) == ["买", entry, "吧"]
    assert splitter.with_dictionary([entry]).segment(f"买{entry}吧", exact) == ["买", entry, "吧"]


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize("exact", [False, True])
def test_a_phrase_is_one_word_in_running_text(force, exact, news, tmp_path):
    (tmp_path / "d").write_text("Green Tea 5 nz\niPhone 15 Pro,nz,3\n", "utf-8")
    segmenter = news.with_dictionary(tmp_path / "d", force=force)
    text = "我喝green\u3000tea，他买iPhone 15 Pro 和 iPhone 15"
    words = segmenter.segment(text, exact)
    assert {"green\u3000tea", "iPhone 15 Pro"} <= set(words)
    assert exact or words[-2:] == ["iPhone", "15"]
    assert [text[start:end] for start, end in segmenter.spans(text, exact)] == words
    assert segmenter.nbest(text, 2, exact)[0][0] == words
    assert dict(segmenter.confidences(text, exact))["iPhone 15 Pro"] == pytest.approx(1, abs=1e-3)
    assert segmenter.segment("Green\nTea") == ["Green", "Tea"]


def test_an_address_keeps_the_borders_that_no_entry_crosses(joiner):
    segmenter = joiner.with_dictionary(["Vue.js框架"])
    assert segmenter.segment("请用Vue.js框架或Node.js开发") == [
        *("请用", "Vue.js框架", "或", "Node.js", "开发")
    ]


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("ill", "用Quillo记"),
        ("用Qu", "用Quillo记"),
        ("25米", "长3.25米"),
        ("👩", "和👩\u200d👧玩"),
        ("喝e", "喝e\u0301吧"),
        ("example", "见www.example.com吧"),
        ("茶叶", "新茶 叶片"),
    ],
)
def test_an_entry_breaks_no_safeguard(entry, text, splitter):
    assert splitter.with_dictionary([entry]).segment(text) == splitter.segment(text)


@pytest.mark.parametrize("entries", [["茶叶", "叶片"], ["叶片", "茶叶"]])
def test_the_model_decides_between_overlapping_entries(entries, tea):
    assert tea.with_dictionary(entries).segment("新茶叶片") == ["新茶", "叶片"]


def test_more_matches_than_characters(joiner):
    segmenter = joiner.with_dictionary(["啊" * length for length in range(1, 11)])
    assert segmenter.segment("哦" + "啊" * 10) == ["哦", "啊" * 10]


@pytest.mark.parametrize("line", ["茶叶", "\ufeff茶叶", "茶叶 3 n", "茶叶 nz 1024"])
def test_a_file_as_people_write_it(line, tea, tmp_path):
    (tmp_path / "d").write_bytes(f"{line}\r\n\r\n".encode())
    assert tea.with_dictionary(tmp_path / "d").segment("新茶叶片") == ["新", "茶叶", "片"]


def test_dictionaries_add_up(splitter):
    first = splitter.with_dictionary(iter(["绿茶"]))
    assert first.with_dictionary({"很香"}).segment("绿茶很香") == ["绿茶", "很香"]
    assert first.segment("绿茶很香") == ["绿茶", "很", "香"]


@pytest.mark.parametrize("entries", [[], [""]])
def test_no_entries_change_nothing(entries, tea):
    assert tea.with_dictionary(entries).segment("新茶叶片") == ["新茶", "叶片"]


def test_two_hundred_thousand_entries(splitter):
    entries = [chr(0x4E00 + n // 500) + chr(0x6000 + n % 500) + "茶" for n in range(200_000)]
    assert splitter.with_dictionary(entries, force=True).segment("".join(entries)) == entries


def test_whitespace_around_an_entry_is_no_part_of_it(splitter):
    assert splitter.with_dictionary([" 绿茶\n", "\u3000"]).segment("绿茶香") == ["绿茶", "香"]


@pytest.mark.parametrize("bonuses", [[], [1, 2], [-1], [float("nan")]])
def test_bonuses_that_do_not_fit_their_words_are_refused(bonuses, tea):
    with pytest.raises(HancrfError, match="one bonus"):
        tea.with_bonuses(["茶叶"], bonuses)


def test_an_entry_over_the_limit_is_refused_with_its_file(splitter, tmp_path):
    assert splitter.with_dictionary(["茶" * 1000]).segment("茶" * 1000) == ["茶" * 1000]
    (tmp_path / "long.txt").write_text("茶" * 1001, "utf-8")
    with pytest.raises(HancrfError, match=r"long\.txt: .* 1,000 characters"):
        splitter.with_dictionary(tmp_path / "long.txt")


def test_saving_does_not_drop_a_dictionary_in_silence(tea, tmp_path):
    with pytest.raises(HancrfError, match="cannot hold a dictionary"):
        tea.with_dictionary(["茶叶"]).save(tmp_path / "m")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", ["\ufeff茶叶 3 n\r\n新茶 0\r\n", "茶叶 3 n"])
def test_an_open_file_and_its_lines_are_read_as_the_file_is(tea, tmp_path, text):
    path = tmp_path / "userdict.txt"
    path.write_text(text, "utf-8")
    with path.open(encoding="utf-8") as stream:
        assert tea.with_dictionary(stream).segment("新茶叶片") == ["新", "茶叶", "片"]
    lines = f"{text}\n".splitlines(keepends=True)
    assert tea.with_dictionary(lines).segment("新茶叶片") == ["新", "茶叶", "片"]
