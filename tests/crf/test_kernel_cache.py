"""Compiled kernels are reused while their sources stand, and never once stale or damaged."""

import ast
import importlib
import os
import pkgutil
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hancrf
from hancrf.crf.support import kernel_cache

TEACHER_EXTRA = ("onnx", "onnxruntime", "torch", "transformers")
TOY = {
    "outer": "from hancrf.crf.support.jit import kernel\n"
    "from hancrf.toy.middle import (\n    scaled,\n)\n"
    "@kernel\ndef answer(pair):\n    return scaled(pair.first)\n",
    "middle": "from hancrf.crf.support.jit import subroutine\nfrom hancrf.toy import inner\n"
    "@subroutine\ndef scaled(x):\n    return x * inner.FACTOR\n",
    "inner": "FACTOR = 2\n",
    "unrelated": "import collections\nPair = collections.namedtuple('Pair', 'first second')\n",
}
PROGRAM = """
import sys, hancrf
hancrf.__path__.append(sys.argv[1])
from hancrf.toy.unrelated import Pair
from hancrf.toy.outer import answer
exec(sys.argv[2])
print(answer(Pair(21, 50)))
"""
COMPILED, REUSED = True, False


class Install:
    """A kernel whose subroutine and constant are in two other modules."""

    def __init__(self, folder):
        self.site, self.cache = folder / "site", folder / "cache"
        (self.site / "toy").mkdir(parents=True)
        for name, source in {"__init__": "", **TOY}.items():
            (self.site / "toy" / f"{name}.py").write_text(source)

    def edit(self, name, old, new):
        """Neither the size nor the time gives the change away."""
        path = self.site / "toy" / f"{name}.py"
        before = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def run(self, after_import="", **settings):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        environment |= {"NUMBA_CACHE_DIR": str(self.cache), **settings}
        command = [sys.executable, "-B", "-c", PROGRAM, self.site, after_import]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return int(result.stdout), "compiling" in result.stderr


@pytest.fixture(scope="module")
def first_cache(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("first"))
    assert install.run() == (42, COMPILED)
    return install.cache


@pytest.fixture
def install(first_cache, tmp_path):
    """The same sources at another path, with a copy of the first install's cache."""
    install = Install(tmp_path)
    shutil.copytree(first_cache, install.cache)
    return install


def test_a_cache_serves_another_install_despite_an_unrelated_edit(install):
    install.edit("unrelated", "import", "# edited\nimport")
    assert install.run() == (42, REUSED)


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("middle", "x *", "x +", 23),
        ("inner", "2", "3", 63),
        ("unrelated", "first second", "second first", 100),
    ],
)
def test_after_an_upgrade_the_new_code_runs(install, module, old, new, expected):
    install.edit(module, old, new)
    assert install.run() == (expected, COMPILED)


def test_an_upgrade_under_a_running_program_does_not_mislabel_its_code(tmp_path):
    install = Install(tmp_path)
    upgrade = "open(sys.argv[1] + '/toy/inner.py', 'w').write('FACTOR = 3')"
    assert install.run(upgrade) == (42, COMPILED)
    assert install.run() == (63, COMPILED)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-100],
        lambda data: data[:500] + bytes(500) + data[1000:],
    ],
    ids=["empty", "cut short", "partly zeroed"],
)
def test_a_damaged_kernel_is_compiled_again_and_replaced(install, damage):
    (path,) = install.cache.rglob("*.kernel")
    path.write_bytes(damage(path.read_bytes()))
    assert install.run() == (42, COMPILED)
    assert install.run() == (42, REUSED)


def test_an_unwritable_cache_is_no_error(tmp_path):
    install = Install(tmp_path)
    install.cache.touch()  # a file where a folder is wanted stops root too
    assert install.run() == (42, COMPILED)


def test_a_cached_kernel_runs_without_starting_the_compiler(install):
    check = "answer(Pair(1, 2)); assert 'numba.np.arraymath' not in sys.modules"
    assert install.run(check) == (42, REUSED)


def test_a_new_kernel_can_call_a_cached_one(install):
    caller = (
        "from hancrf.crf.support.jit import kernel\n"
        "assert answer(Pair(1, 0)) == 2 and not answer.stats.cache_misses\n"
        "inner, answer = answer, kernel(lambda pair: inner(pair) + 1)"
    )
    assert install.run(caller) == (43, COMPILED)


def test_compiling_leaves_numba_and_the_collector_as_they_were(tmp_path):
    check = (
        "import gc, numba\n"
        "method = numba.types.Function.get_call_type\n"
        "answer(Pair(1, 0))\n"
        "assert gc.isenabled() and numba.types.Function.get_call_type is method\n"
        "assert numba.njit(lambda x: x * 2)(4) == 8"
    )
    assert Install(tmp_path).run(check) == (42, COMPILED)


@pytest.mark.parametrize(
    "setting",
    [{"NUMBA_BOUNDSCHECK": "1"}, {"NUMBA_CPU_NAME": "generic"}, {"NUMBA_CPU_FEATURES": ""}],
    ids=["checked indices", "another processor", "one with fewer instructions"],
)
def test_code_for_other_settings_is_kept_apart(install, setting):
    assert install.run(**setting) == (42, COMPILED)
    assert len(list(install.cache.rglob("*.kernel"))) == 2


def test_a_subroutine_checks_its_indices_when_asked_even_from_the_cache(install):
    install.edit("middle", "x * inner.FACTOR", "x[2]")
    check = (
        "import numpy, pytest\n"
        "pytest.raises(IndexError, answer, Pair(numpy.ones(2, int), 0))\n"
        "Pair = lambda first, second, Pair=Pair: Pair(numpy.full(3, first), second)"
    )
    assert install.run(check, NUMBA_BOUNDSCHECK="1") == (21, COMPILED)
    assert install.run(check, NUMBA_BOUNDSCHECK="1") == (21, REUSED)


def test_the_oldest_kernels_go_when_the_folder_is_full(install):
    (live,) = install.cache.rglob("*.kernel")
    stale, other = live.with_name("stale.kernel"), live.with_name("module.pyc")
    for path in (stale, other):
        with path.open("wb") as stream:
            stream.truncate(kernel_cache.MAX_FOLDER_BYTES)
        os.utime(path, (0, 0))
    install.edit("inner", "2", "3")
    install.run()
    assert (live.exists(), stale.exists(), other.exists()) == (True, False, True)


def imported_at_load(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "the cache does not follow relative imports"
        yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    elif not isinstance(node, ast.FunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from imported_at_load(child)


def test_the_key_covers_every_import_that_the_parser_finds():
    names = {each.name for each in pkgutil.walk_packages(hancrf.__path__, "hancrf.")}
    for name in names - {"hancrf.__main__", "hancrf.spark", "hancrf.interop.java.worker"}:
        try:
            module = importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name in TEACHER_EXTRA:  # which `make setup` leaves out
                continue
            raise
        tree = ast.parse(Path(module.__file__).read_bytes())
        assert names & set(imported_at_load(tree)) <= set(kernel_cache.source_digests(name)), name
