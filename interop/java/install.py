"""Finds a HanLP that is already on this machine. Nothing is downloaded."""

import importlib.util
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from hancrf.crf.support.errors import HancrfError

_HOW_TO_GET_A_JAR = (
    "set HANLP_JAR_PATH to a HanLP 1.x jar, or fetch one with: "
    "mvn dependency:get -Dartifact=com.hankcs:hanlp:portable-1.8.6"
)
_MAIN_CLASS = "com/hankcs/hanlp/HanLP.class"
_DICTIONARIES = "data/dictionary/other"

# A properties file, which pyhanlp insists on, turns off the portable jar's own settings.
_PORTABLE_PROPERTIES = """\
root=
IOAdapter=com.hankcs.hanlp.corpus.io.ResourceIOAdapter
CoreDictionaryPath=data/dictionary/CoreNatureDictionary.mini.txt
BiGramDictionaryPath=data/dictionary/CoreNatureDictionary.ngram.mini.txt
"""


class HanlpMissing(HancrfError):
    """pyhanlp, the jar or Java is not on this machine."""


@dataclass(frozen=True)
class Install:
    jar: Path
    root: Path | None  # the folder that holds data/, or None if the jar holds it

    def static_root(self, scratch: Path) -> Path:
        """A folder for HANLP_STATIC_ROOT: the install's own if it is set up, else `scratch`."""
        if self.root and (self.root / "hanlp.properties").is_file():
            return self.root
        (scratch / "data").mkdir()
        properties = f"root={self.root.as_posix()}/\n" if self.root else _PORTABLE_PROPERTIES
        (scratch / "hanlp.properties").write_text(properties, "utf-8")
        return scratch


def find_hanlp() -> Install:
    """From HANLP_JAR_PATH, else pyhanlp's own download, else Maven's local repository."""
    package = importlib.util.find_spec("pyhanlp")  # importing it would download HanLP
    if package is None or package.origin is None:
        raise HanlpMissing("running real HanLP takes pyhanlp; pip install 'hancrf[hanlp]'")
    jar = _find_jar(Path(package.origin).parent / "static").absolute()
    try:
        with zipfile.ZipFile(jar) as archive:
            members = archive.namelist()
    except (OSError, zipfile.BadZipFile):
        members = []
    if _MAIN_CLASS not in members:
        raise HancrfError(f"{jar} is not a HanLP jar; {_HOW_TO_GET_A_JAR}")
    for root in (Path(os.environ.get("HANLP_STATIC_ROOT") or jar.parent), jar.parent):
        if any((root / _DICTIONARIES).glob("CharTable.txt*")):
            return Install(jar, root.absolute())
    if not any(member.startswith(_DICTIONARIES) for member in members):
        raise HancrfError(
            f"{jar} has no data folder beside it; set HANLP_STATIC_ROOT to the folder with data/"
        )
    return Install(jar, None)


def _find_jar(pyhanlp_folder: Path) -> Path:
    if named := os.environ.get("HANLP_JAR_PATH"):
        return Path(named)
    maven = Path.home() / ".m2" / "repository" / "com" / "hankcs" / "hanlp"
    for found in (pyhanlp_folder.glob("hanlp-*[0-9].jar"), maven.glob("*/hanlp-*[0-9].jar")):
        if jars := sorted(found):
            return jars[-1]
    raise HanlpMissing(f"found no HanLP; {_HOW_TO_GET_A_JAR}")
