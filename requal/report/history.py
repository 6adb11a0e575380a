"""The audits of earlier runs."""

from requal.report.audit import RunAudit
from requal.store.store import Store


def last_audit(store: Store) -> RunAudit | None:
    manifests = store.manifests()
    return RunAudit.model_validate_json(manifests[-1].with_name("result.json").read_bytes()) if manifests else None
