"""After `hancrf compile`, nothing is left to compile."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hancrf
from hancrf.crf.support.kernel_cache import writable_folder

# It looks at what the process has loaded or compiled, so the suite's warm cache hides nothing.
PROGRAM = """
import importlib, json, pkgutil, sys, tempfile
import hancrf
from hancrf.cli.app import app
from hancrf.crf.support.compiler import Dispatcher
from hancrf.crf.support.kernel_cache import KernelCache

corpus, pos = sys.argv[1:]
app(["compile", pos], standalone_mode=False)

for each in pkgutil.walk_packages(hancrf.__path__, "hancrf."):
    if "kernel\\n" in each.module_finder.find_spec(each.name).loader.get_source(each.name):
        importlib.import_module(each.name)
modules = [module for name, module in sys.modules.items() if name.startswith("hancrf.")]
functions = {f for module in modules for f in vars(module).values() if isinstance(f, Dispatcher)}
kernels = {f for f in functions if isinstance(f._cache, KernelCache)}
before = {kernel: len(kernel.signatures) for kernel in kernels}

reached = [kernel for kernel in kernels if kernel.signatures]
for function in reached:  # a cached kernel holds the code of those that it calls
    called = [function.py_func.__globals__.get(name) for name in function.__code__.co_names]
    reached += {f for f in called if isinstance(f, Dispatcher)} - set(reached)

text = "2024年3月，www.example.com 上的iPhone手机😀卖得很好。"
for segmenter in (hancrf.load(), hancrf.train(corpus), hancrf.train(corpus, preset="accurate")):
    for each in (segmenter, segmenter.with_dictionary(["卖得"], force=True, forbid=["手机"])):
        for exact in (False, True):
            each.segment(text * 200, exact), each.segment_batch([text] * 3000, exact)
            each.confidences(text, exact), each.nbest(text, 5, exact), each.index(text, exact)
    with tempfile.TemporaryDirectory() as folder:
        segmenter.save(f"{folder}/model.bin")
        hancrf.Analyzer(f"{folder}/model.bin", pos).analyze_batch([text])

def names(chosen):
    return sorted(f"{each.__module__}.{each.__name__}" for each in chosen)

late = [kernel for kernel in kernels if len(kernel.signatures) > before[kernel]]
print(json.dumps([len(kernels), names(kernels - set(reached)), names(late)]))
"""


@pytest.fixture(scope="module")
def compiled(pku98, toy_models, tmp_path_factory):
    corpus, pos = tmp_path_factory.mktemp("compile") / "corpus.txt", toy_models[1]
    corpus.write_text(pku98[0].take(slice(300)).spaced_text(), "utf-8")
    result = subprocess.run([sys.executable, "-c", PROGRAM, corpus, pos], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return json.loads(result.stdout)


def test_every_kernel_is_reached(compiled):
    count, missed, _ = compiled
    assert count > 50
    assert missed == [], "use them in pipeline/cli/rehearsal.py"


def test_real_work_needs_no_other_types_of_arguments(compiled):
    assert compiled[2] == []


@pytest.mark.usefixtures("compiled")
def test_an_install_takes_its_kernels_along_when_it_moves(tmp_path):
    def segment(site, user_cache):
        environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
        environment |= {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(user_cache)}
        script = "import hancrf; print(hancrf.__file__, len(hancrf.load().segment('商品和服务')))"
        command = [sys.executable, "-c", script]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (result.stdout.split(), result.stderr) == ([f"{site}/hancrf/__init__.py", "3"], "")

    if sys.platform != "linux":
        pytest.skip("only on Linux can the user's cache folder be moved")
    no_kernels = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(hancrf.__file__).parent, tmp_path / "built" / "hancrf", ignore=no_kernels)
    shutil.copytree(writable_folder(), tmp_path / "user" / "hancrf" / "kernels")
    segment(tmp_path / "built", tmp_path / "user")
    (tmp_path / "built").rename(tmp_path / "unpacked")
    segment(tmp_path / "unpacked", tmp_path / "another user")


def test_it_refuses_to_compile_for_nothing(run, tmp_path):
    (tmp_path / "file").touch()
    result = run("compile", status=1, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "file")})
    assert "set NUMBA_CACHE_DIR" in result.stderr
