import gzip

import pytest

from hancrf import HancrfError
from hancrf.corpora.raw_text import read_raw

CLEAN = ["绿茶性凉，红茶性温。", "他问：“喝茶吗？”", "维生素B12不在茶里！"]


def read(tmp_path, text, **options):
    (tmp_path / "raw.txt").write_bytes(text.encode(options.get("encoding", "utf-8")))
    return read_raw(tmp_path / "raw.txt", **options).texts()


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(CLEAN),
        "".join(CLEAN),
        "\ufeff" + "\r\n\r\n".join(CLEAN),
        "\n".join(CLEAN * 50),
        "".join(f'<p class="a b">&nbsp;{line}</p><br/>' for line in CLEAN),
        "\n".join(
            f"{number}\t\u3000{line} https://example.com/{number}"
            for number, line in enumerate(CLEAN)
        ),
    ],
    ids=["lines", "document", "Windows", "boilerplate", "markup", "columns"],
)
def test_text_as_people_keep_it_gives_its_sentences_once(text, tmp_path):
    assert read(tmp_path, text) == CLEAN


def test_folders_gzip_and_encodings(tmp_path):
    (tmp_path / "a.txt").write_text(CLEAN[0], "gb18030")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress("".join(CLEAN).encode("gb18030")))
    (tmp_path / "c.txt").write_text("A licence, in English.")
    assert read_raw(tmp_path, "gb18030").texts() == CLEAN


def test_text_past_the_limit_is_sampled_from_end_to_end(tmp_path):
    lines = [f"这是第{number}句话。" for number in range(200_000)]
    sample = read(tmp_path, "\n".join(lines + lines), limit=20_000)
    assert 15_000 < len("".join(sample)) <= 20_000
    numbers = [int(line[3:-3]) for line in sample]
    assert numbers == sorted(set(numbers))
    assert sum(number < 100_000 for number in numbers) == pytest.approx(len(numbers) / 2, rel=0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("绿茶 性 凉 ， 红茶 性 温 。\n" * 9, "already segmented"),
        ("绿茶  性  凉  红茶\u3000性\u3000温\n" * 9, "already segmented"),
        ("绿茶/n 性/n 凉/a ，/w 红茶/n 性/n 温/a 。/w\n" * 9, "already segmented"),
        ("绿\tB\n茶\tE\n凉\tS\n\n" * 9, "already segmented"),
        ("Green tea is cooling.\n" * 9, "not Chinese"),
        ("緑茶はとてもおいしいですから、毎日のんでいます。\n" * 9, "not Chinese"),
        ("", "empty"),
    ],
)
def test_refusals(text, message, tmp_path):
    with pytest.raises(HancrfError, match=rf"raw\.txt is {message}"):
        read(tmp_path, text)


def test_a_line_of_segmented_text_among_raw_text_is_no_fault(tmp_path):
    assert CLEAN[0] in read(tmp_path, "绿茶 性 凉 红茶 性 温\n" * 3 + "\n".join(CLEAN * 9))
