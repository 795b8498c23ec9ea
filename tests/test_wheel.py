"""The wheel, built and installed with no index, and used outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

CORPUS = "绿茶 很 香\n我 爱 喝 红茶\n新茶 叶片 很 嫩\n他 用 电脑 记账\n"
PACKAGES = {"pipeline": "hancrf", "crf": "hancrf/crf", "interop": "hancrf/interop"}


def pip(command, *arguments):
    options = ["-q", "--no-index", "--no-deps"]
    subprocess.run([sys.executable, "-m", "pip", command, *options, *arguments], check=True)


@pytest.fixture(scope="module")
def sources(checkout, tmp_path_factory):
    """A copy, since a build in the checkout would pick up what earlier ones left in build/."""
    copy = tmp_path_factory.mktemp("sources")
    for folder in PACKAGES:
        ignore = shutil.ignore_patterns("__pycache__", ".*", "*~")
        shutil.copytree(checkout / folder, copy / folder, ignore=ignore)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(checkout / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    pip("wheel", "--no-build-isolation", "--check-build-dependencies", "-w", folder, sources)
    (built,) = folder.glob("hancrf-*-py3-none-any.whl")
    return built


def test_holds_every_source_file_under_one_import_name(wheel, sources):
    expected = {
        f"{package}/{path.relative_to(sources / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (sources / folder).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_ready_model_is_small_and_has_its_licence(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert archive.getinfo("hancrf/interop/ready/ready.hancrf").compress_size <= 12_000_000
        (name,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        metadata = archive.read(name).decode()
    assert "License-Expression: Apache-2.0 AND CC-BY-SA-4.0" in metadata
    assert "License-File: interop/ready/NOTICE.txt" in metadata


def test_trains_segments_and_scores(wheel, tmp_path):
    site = tmp_path / "site"
    pip("install", "--target", site, wheel)
    (tmp_path / "corpus.txt").write_text(CORPUS * 5, "utf-8")
    (tmp_path / "gold.txt").write_text(CORPUS, "utf-8")
    (tmp_path / "text.txt").write_text(CORPUS.replace(" ", ""), "utf-8")
    for name in PACKAGES:  # a user's own modules must not shadow ours
        (site / f"{name}.py").write_text("raise SystemExit('shadowed')", "utf-8")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    assert run("-c", "import hancrf; print(hancrf.__file__)").startswith(str(site))
    hancrf = site / "bin" / "hancrf"
    assert run(hancrf, "segment", "text.txt").split("\n")[1] == "我 爱 喝 红茶"
    run(hancrf, "train", "corpus.txt", "-o", "tea.hancrf")
    run(hancrf, "segment", "-m", "tea.hancrf", "text.txt", "-o", "cut.txt")
    assert (tmp_path / "cut.txt").read_text("utf-8") == CORPUS
    assert "F1:100.00" in run(hancrf, "score", "gold.txt", "cut.txt")
