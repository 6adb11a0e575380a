"""Find out which LLM judges may be trusted, for what, and keep the answer current.

The names in `__all__` are the public API. Each is imported on first use, so that `import requal` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from requal.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from requal.commands.adjudicate import adjudicate as adjudicate
    from requal.commands.approve import approve as approve
    from requal.commands.compare import compare as compare
    from requal.commands.estimate import estimate as estimate
    from requal.commands.exclude import exclude as exclude
    from requal.commands.export import export as export
    from requal.commands.gate import gate as gate
    from requal.commands.import_labels import import_labels as import_labels
    from requal.commands.init import init as init
    from requal.commands.label import label as label
    from requal.commands.probe import probe as probe
    from requal.commands.query import query as query
    from requal.commands.requests import requests as requests
    from requal.commands.review import review as review
    from requal.commands.revoke import revoke as revoke
    from requal.commands.sample import sample as sample
    from requal.commands.schema import schema as schema
    from requal.commands.score import score as score
    from requal.commands.start_afresh import start_afresh as start_afresh
    from requal.commands.status import status as status
    from requal.commands.transfer import pull as pull
    from requal.commands.transfer import push as push
    from requal.commands.try_judge import try_judge as try_judge
    from requal.commands.tune import tune as tune
    from requal.commands.unseal import unseal as unseal
    from requal.commands.write_report import write_report as write_report
    from requal.deployments.launch import serve as serve
    from requal.errors import InputError as InputError
    from requal.errors import Interrupted as Interrupted
    from requal.errors import RequalError as RequalError
    from requal.flows.launch import announce as announce
    from requal.flows.launch import backfill as backfill
    from requal.flows.launch import demo as demo
    from requal.flows.launch import ladder_change as ladder_change
    from requal.flows.launch import nightly as nightly
    from requal.flows.launch import run as run
    from requal.judges.packet import Packet as Packet
    from requal.judges.packet import Verdict as Verdict
    from requal.probes.shape import Case as Case
    from requal.probes.shape import Contrast as Contrast
    from requal.probes.shape import Probe as Probe
    from requal.records.audit import Audit as Audit
    from requal.records.audit import RunAudit as RunAudit

_MODULES = {
    "compare": "commands.compare",
    "run": "flows.launch",
    "demo": "flows.launch",
    "init": "commands.init",
    "sample": "commands.sample",
    "label": "commands.label",
    "adjudicate": "commands.adjudicate",
    "exclude": "commands.exclude",
    "review": "commands.review",
    "import_labels": "commands.import_labels",
    "estimate": "commands.estimate",
    "requests": "commands.requests",
    "try_judge": "commands.try_judge",
    "tune": "commands.tune",
    "gate": "commands.gate",
    "probe": "commands.probe",
    "Probe": "probes.shape",
    "Case": "probes.shape",
    "Contrast": "probes.shape",
    "query": "commands.query",
    "export": "commands.export",
    "schema": "commands.schema",
    "write_report": "commands.write_report",
    "score": "commands.score",
    "status": "commands.status",
    "approve": "commands.approve",
    "revoke": "commands.revoke",
    "start_afresh": "commands.start_afresh",
    "unseal": "commands.unseal",
    "pull": "commands.transfer",
    "push": "commands.transfer",
    "nightly": "flows.launch",
    "ladder_change": "flows.launch",
    "backfill": "flows.launch",
    "announce": "flows.launch",
    "serve": "deployments.launch",
    "InputError": "errors",
    "Interrupted": "errors",
    "RequalError": "errors",
    "Packet": "judges.packet",
    "Verdict": "judges.packet",
    "Audit": "records.audit",
    "RunAudit": "records.audit",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'requal' has no attribute {name!r}")
    return getattr(import_module(f"requal.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
