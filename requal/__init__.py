"""Find out which LLM judges may be trusted, for what, and keep the answer current.

The names in `__all__` are the public API. Each is imported on first use, so that `import requal` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from requal.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from requal.access.exporting import export as export
    from requal.access.querying import query as query
    from requal.authority.approvals import approve as approve
    from requal.authority.approvals import revoke as revoke
    from requal.authority.gate import gate as gate
    from requal.authority.status import status as status
    from requal.comparison.compare import compare as compare
    from requal.config.schemas import schema as schema
    from requal.errors import InputError as InputError
    from requal.errors import Interrupted as Interrupted
    from requal.errors import RequalError as RequalError
    from requal.flows.launch import announce as announce
    from requal.flows.launch import backfill as backfill
    from requal.flows.launch import demo as demo
    from requal.flows.launch import ladder_change as ladder_change
    from requal.flows.launch import nightly as nightly
    from requal.flows.launch import run as run
    from requal.flows.launch import serve as serve
    from requal.grading.preview import estimate as estimate
    from requal.grading.preview import requests as requests
    from requal.grading.trying import try_judge as try_judge
    from requal.judges.packet import Packet as Packet
    from requal.judges.packet import Verdict as Verdict
    from requal.labels.importing import import_labels as import_labels
    from requal.labels.rounds import adjudicate as adjudicate
    from requal.labels.rounds import review as review
    from requal.labels.rounds import sample as sample
    from requal.probes.command import probe as probe
    from requal.probes.shape import Case as Case
    from requal.probes.shape import Contrast as Contrast
    from requal.probes.shape import Probe as Probe
    from requal.report.audit import Audit as Audit
    from requal.report.audit import RunAudit as RunAudit
    from requal.report.saved import write_report as write_report
    from requal.scoring.score import score as score
    from requal.starting.init import init as init

_MODULES = {
    "compare": "comparison.compare",
    "run": "flows.launch",
    "demo": "flows.launch",
    "init": "starting.init",
    "sample": "labels.rounds",
    "adjudicate": "labels.rounds",
    "review": "labels.rounds",
    "import_labels": "labels.importing",
    "estimate": "grading.preview",
    "requests": "grading.preview",
    "try_judge": "grading.trying",
    "gate": "authority.gate",
    "probe": "probes.command",
    "Probe": "probes.shape",
    "Case": "probes.shape",
    "Contrast": "probes.shape",
    "query": "access.querying",
    "export": "access.exporting",
    "schema": "config.schemas",
    "write_report": "report.saved",
    "score": "scoring.score",
    "status": "authority.status",
    "approve": "authority.approvals",
    "revoke": "authority.approvals",
    "nightly": "flows.launch",
    "ladder_change": "flows.launch",
    "backfill": "flows.launch",
    "announce": "flows.launch",
    "serve": "flows.launch",
    "InputError": "errors",
    "Interrupted": "errors",
    "RequalError": "errors",
    "Packet": "judges.packet",
    "Verdict": "judges.packet",
    "Audit": "report.audit",
    "RunAudit": "report.audit",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'requal' has no attribute {name!r}")
    return getattr(import_module(f"requal.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
