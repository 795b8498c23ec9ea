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


def _best_speed(bound: Any, owner: str, method: str, lines: list[str], seconds: float) -> float:
    work = _function("Consumer", owner, method, "java.lang.String", bound=bound)
    texts = _java("java.util.Arrays").asList(_strings(list(filter(None, lines))))
    times: list[float] = []
    while len(times) < 2 or sum(times) < seconds:
        start = time.perf_counter()
        texts.forEach(work)
        times.append(time.perf_counter() - start)
    return sum(map(len, lines)) / min(times)


def _evaluate(cuts: list[list[str]], request: dict[str, Any], folder: Path) -> str | None:
    if not request["has_gold"]:
        return None
    output = folder / "output.txt"
    output.write_text("".join(" ".join(words) + "\n" for words in cuts), "utf-8", "replace")
    evaluator = _java("seg.common.CWSEvaluator")
    return str(evaluator.evaluate(str(folder / "gold.txt"), str(output), str(folder / "words.txt")))


def _run(path: str, is_perceptron: bool, request: dict[str, Any], folder: Path) -> dict[str, Any]:
    owner = "model.perceptron.PerceptronSegmenter" if is_perceptron else "model.crf.CRFSegmenter"
    segmenter, lines = _java(owner)(path), request["lines"]
    cuts = _cuts(segmenter.segment, "java.lang.String", lines)
    result: dict[str, Any] = {"cuts": cuts, "score": _evaluate(cuts, request, folder)}
    if request["seconds"]:
        speed = _best_speed(segmenter, owner, "segment", lines, request["seconds"])
        result["characters_per_second"] = speed
    if request["has_gold"] and not is_perceptron:
        analyzer = _java("model.crf.CRFLexicalAnalyzer")(segmenter)
        merged = _cuts(analyzer.seg, "seg.common.Term", lines)
        result["score_with_dictionary"] = _evaluate(merged, request, folder)
    return result


def _segment(request: dict[str, Any], folder: Path) -> Any:
    return [_run(path, kind, request, folder) for path, kind in request["models"]]


def _strings(texts: list[str]) -> Any:
    return jpype.JArray(jpype.JString)(texts)


def _tag(request: dict[str, Any], folder: Path) -> Any:
    tagger = _java("model.crf.CRFPOSTagger")(request["models"][0][0])
    labels = [list(map(str, tagger.tag(_strings(words)))) for words, _ in request["sentences"]]
    accuracy = _java("dependency.nnparser.util.PosTagUtil").evaluate(
        tagger, str(folder / "gold.txt")
    )
    return {"labels": labels, "scores": {"accuracy": [float(accuracy)]}}


def _recognize(request: dict[str, Any], folder: Path) -> Any:
    recognizer = _java("model.crf.CRFNERecognizer")(request["models"][0][0])
    found = (recognizer.recognize(*map(_strings, each)) for each in request["sentences"])
    scores = _java("model.perceptron.utility.Utility").evaluateNER(
        recognizer, str(folder / "gold.txt")
    )
    return {
        "labels": [list(map(str, labels)) for labels in found],
        "scores": {str(kind): list(map(float, scores.get(kind))) for kind in scores.keySet()},
    }


def _analyze(request: dict[str, Any], folder: Path) -> Any:
    owner, lines = "model.crf.CRFLexicalAnalyzer", request["lines"]
    analyzer = _java(owner)(*(path for path, _ in request["models"]))
    analyzer.enableCustomDictionary(False)
    result: dict[str, Any] = {"analyses": [str(analyzer.analyze(line)) for line in lines]}
    if request["seconds"] and any(lines):
        speed = _best_speed(analyzer, owner, "analyze", lines, request["seconds"])
        result["characters_per_second"] = speed
    return result


_JOBS = {"segment": _segment, "pos": _tag, "ner": _recognize, "analyze": _analyze}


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
        results = _JOBS[request["job"]](request, folder)
    except jpype.JException as error:
        return {"error": f"HanLP threw {error.toString()}"}
    return {"char_table": table.hex(), "results": results}


if __name__ == "__main__":
    Path(sys.argv[1], "answer.json").write_text(json.dumps(_answer(Path(sys.argv[1]))))
