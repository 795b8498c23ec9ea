"""The examples in the docs run, a page at a time: `python` blocks as code, `pycon` as doctests.

Links lead somewhere, and each generated table has a script that writes it.
"""

import doctest
import re
import shutil
from pathlib import Path

import pytest

import hancrf

CHECKOUT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [
    page.relative_to(CHECKOUT).as_posix()
    for page in sorted([*CHECKOUT.glob("README*.md"), *CHECKOUT.glob("docs/*.md")])
]

CORPUS = """\
商品 和 服务
商品 和服 物美价廉
服务 和 货币
他 说 的 确实 在理
我 爱 喝 绿茶 。
她 买 了 红茶 和 咖啡 。
我们 研究 生命 的 起源 。
今天 北京 的 天气 很 好 。
"""
GOLD = "商品 和 服务\n我 爱 喝 红茶 。\n今天 上海 的 天气 很 好 。\n"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """What the examples take for granted."""
    folder = tmp_path_factory.mktemp("examples")
    texts = {
        "corpus.txt": CORPUS * 5,
        "gold.txt": GOLD,
        "test.txt": GOLD.replace(" ", ""),
        "userdict.txt": "八一双鹿 3 nz\n",
        "words.txt": "\n".join(sorted(set(CORPUS.split()))),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    hancrf.train(folder / "corpus.txt").save(folder / "news.hancrf")
    return folder


def run_examples(text, page):
    names = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2))
        if block[1] == "python":
            exec(compile("\n" * line + block[2], page, "exec"), names)
        else:
            test = doctest.DocTestParser().get_doctest(block[2], names, page, page, line)
            report = []
            result = doctest.DocTestRunner(verbose=False).run(
                test, out=report.append, clear_globs=False
            )
            assert result.attempted and not result.failed, "".join(report)
            names = test.globs


def read(path):
    return (CHECKOUT / path).read_text("utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(read(page))])
def test_examples(page, files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "page"))
    run_examples(read(page), page)


def test_a_wrong_example_fails():
    page = "```python\none = 1\n```\n\n```pycon\n>>> one + 1\n3\n```\n"
    with pytest.raises(AssertionError, match=r"Got:\s+2"):
        run_examples(page, "wrong.md")


def prose(path):
    return re.sub(r"(?ms)^```.*?^```$", "", read(path))


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.+)", prose(path))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, "CONTRIBUTING.md", "CHANGELOG.md", "data/README.md"])
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", prose(page)):
        target = (CHECKOUT / page).parent / name if name else CHECKOUT / page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_scripts_and_pages_name_the_same_tables():
    written = {"accuracy": {"teacher-msr", "teacher-cityu"}, "speed": set()}
    for script in CHECKOUT.glob("benchmarks/*.py"):
        code = read(script)
        written["speed"] |= set(re.findall(r'(?:Table|write_block)\([^,]+, "([\w-]+)"', code))
        written["accuracy"] |= set(re.findall(r'write_rows\([^,]+, "([\w-]+)"', code))
        written["accuracy"] |= set(re.findall(r"def (\w+)\(\) -> Rows", code))  # by its own name
    for page in PAGES:
        for marker in ("start", "end"):
            marked = re.findall(rf"<!-- (\S+):{marker} -->", read(page))
            assert sorted(marked) == sorted(written.get(Path(page).stem, ())), page
