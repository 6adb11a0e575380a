"""Content hashes. Stored keys depend on these, so they never change."""

import hashlib
import json
from pathlib import Path


def digest(*parts: object) -> str:
    """A 64-bit name for JSON-like values. The order of a mapping's keys does not matter."""
    text = json.dumps(parts, sort_keys=True, default=str, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
