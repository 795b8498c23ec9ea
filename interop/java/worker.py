"""The child process that holds the JVM. It is run as a script, in a folder with request.json."""

import json
import sys
import time
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import jpype

_PACKAGE = "com.hankcs.hanlp."


def _java(name: str) -> Any:
    return jpype.JClass(name if name.startswith("java.") else _PACKAGE + name)


def _function(interface: str, owner: str, method: str, *parameters: str, bound: Any = None) -> Any:
    """A method as a Java function, so that Java itself runs the loops over lines and words."""
    found = _java(owner).class_.getMethod(method, *(_java(name).class_ for name in parameters))
    handle = _java("java.lang.invoke.MethodHandles").publicLookup().unreflect(found)
    return _java("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(
        _java(f"java.util.function.{interface}").class_,
        handle if bound is None else handle.bindTo(bound),
    )


def _cuts(segment: Any, word_class: str, lines: list[str]) -> list[list[str]]:
    """Only lengths cross back from Java, since a word may end in half a surrogate pair."""
    length = _function("ToIntFunction", word_class, "length")
    cuts = []
    for line in lines:
        units = line.encode("utf-16-le", "surrogatepass")
        lengths = list(segment(line).stream().mapToInt(length).toArray()) if line else []
        bounds = pairwise(accumulate((2 * int(each) for each in lengths), initial=0))
        cuts.append([units[a:b].decode("utf-16-le", "surrogatepass") for a, b in bounds])
    return cuts


def _best_speed(segmenter: Any, owner: str, lines: list[str], seconds: float) -> float:
    segment = _function("Consumer", owner, "segment", "java.lang.String", bound=segmenter)
    texts = _java("java.util.Arrays").asList(jpype.JArray(jpype.JString)(list(filter(None, lines))))
    times: list[float] = []
    while len(times) < 2 or sum(times) < seconds:
        start = time.perf_counter()
        texts.forEach(segment)
        times.append(time.perf_counter() - start)
    return sum(map(len, lines)) / min(times)


def _evaluate(cuts: list[list[str]], request: dict[str, Any], folder: Path) -> str | None:
    if request["gold"] is None:
        return None
    output = folder / "output.txt"
    output.write_text("".join(" ".join(words) + "\n" for words in cuts), "utf-8", "replace")
    evaluator = _java("seg.common.CWSEvaluator")
    return str(evaluator.evaluate(request["gold"], str(output), request["words"]))


def _run(path: str, is_perceptron: bool, request: dict[str, Any], folder: Path) -> dict[str, Any]:
    owner = "model.perceptron.PerceptronSegmenter" if is_perceptron else "model.crf.CRFSegmenter"
    segmenter, lines = _java(owner)(path), request["lines"]
    cuts = _cuts(segmenter.segment, "java.lang.String", lines)
    result: dict[str, Any] = {"cuts": cuts, "score": _evaluate(cuts, request, folder)}
    if request["seconds"]:
        result["characters_per_second"] = _best_speed(segmenter, owner, lines, request["seconds"])
    if request["gold"] is not None and not is_perceptron:
        analyzer = _java("model.crf.CRFLexicalAnalyzer")(segmenter)
        merged = _cuts(analyzer.seg, "seg.common.Term", lines)
        result["score_with_dictionary"] = _evaluate(merged, request, folder)
    return result


def _answer(folder: Path) -> dict[str, Any]:
    try:
        jpype.getDefaultJVMPath()  # pyhanlp would offer to open a browser
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException):
        return {"has_java": False}
    # Its downloader turns off TLS verification, and is never wanted.
    sys.modules["pyhanlp.static"] = None  # type: ignore[assignment]
    import pyhanlp  # noqa: F401

    request = json.loads((folder / "request.json").read_bytes())
    _java("java.util.Locale").setDefault(_java("java.util.Locale").ROOT)
    try:
        table = memoryview(_java("dictionary.other.CharTable").CONVERT).tobytes()
        results = [_run(path, kind, request, folder) for path, kind in request["models"]]
    except jpype.JException as error:
        return {"error": f"HanLP threw {error.toString()}"}
    return {"char_table": table.hex(), "results": results}


if __name__ == "__main__":
    Path(sys.argv[1], "answer.json").write_text(json.dumps(_answer(Path(sys.argv[1]))))
