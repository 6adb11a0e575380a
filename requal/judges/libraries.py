"""DeepEval, Ragas, autoevals and MLflow inside a Python judge. requal imports none of them."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from requal.judges.packet import Verdict

NO_GATEWAY = "give the scorer a client, as requal sends nothing to the default gateway"

_OFFLINE = {
    "deepeval": {"DEEPEVAL_TELEMETRY_OPT_OUT": "1"},
    "ragas": {"RAGAS_DO_NOT_TRACK": "true"},
    "mlflow": {"MLFLOW_DISABLE_TELEMETRY": "true"},
}
_UNLESS_CHOSEN = {
    # autoevals cannot turn its gateway off. No client can be made for this address, and the error quotes it.
    "autoevals": {"BRAINTRUST_AI_GATEWAY_URL": f"http://localhost:{NO_GATEWAY}"},
    "mlflow": {"MLFLOW_MODEL_CATALOG_URI": ""},
}


class MetricError(Exception):
    """A failure that a library reports in its result, and does not raise."""


def keep_private(modules: Iterable[str]) -> None:
    """Turn off these libraries' telemetry and default hosts. They read the settings when they are imported."""
    for module in modules:
        os.environ.update(_OFFLINE.get(module, {}))
        for name, value in _UNLESS_CHOSEN.get(module, {}).items():
            os.environ[name] = os.environ.get(name, "").strip() or value


def from_library(returned: object) -> object:
    """A library's result as a Verdict, and anything else as it is."""
    for kind in type(returned).__mro__:
        if convert := _RESULTS.get((kind.__module__.partition(".")[0], kind.__name__)):
            if error := getattr(returned, "error", None):
                raise MetricError(getattr(error, "error_message", None) or error)
            return convert(returned)
    return returned


def _deepeval(metric: Any) -> Verdict:
    if metric.score is None:
        raise MetricError("the metric has no score. Call measure() before you return it")
    if metric.threshold is None:
        return Verdict(score=metric.score, rationale=metric.reason)
    passed = bool(metric.is_successful())
    # Some metrics pass below their threshold, and a judge's score is that of a pass.
    score = metric.score if passed == (metric.score >= metric.threshold) else 1 - metric.score
    return Verdict(passed, score, rationale=metric.reason)


_RESULTS: dict[tuple[str, str], Callable[[Any], Verdict]] = {
    ("deepeval", "BaseMetric"): _deepeval,
    ("deepeval", "BaseConversationalMetric"): _deepeval,
    ("ragas", "MetricResult"): lambda result: Verdict(result.value, rationale=result.reason),
    ("autoevals", "Score"): lambda result: Verdict(score=result.score, rationale=result.metadata.get("rationale")),
    ("mlflow", "Feedback"): lambda feedback: Verdict(feedback.value, rationale=feedback.rationale),
}
LIBRARIES = frozenset(library for library, _ in _RESULTS)
