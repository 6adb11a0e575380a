"""The audits of earlier runs."""

import json
from typing import Any

from requal.records.audit import RunAudit
from requal.store.store import Store


def last_audit(store: Store) -> RunAudit | None:
    paths = store.manifests()
    return RunAudit.model_validate_json(paths[-1].with_name("result.json").read_bytes()) if paths else None


def manifests(store: Store) -> list[dict[str, Any]]:
    """Oldest first."""
    return [json.loads(path.read_bytes()) for path in store.manifests()]
