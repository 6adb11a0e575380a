"""What the pages that requal writes have in common."""

import base64
import hashlib


def content_policy(style: str, script: str) -> str:
    """A Content-Security-Policy under which a page uses its own style and script, and loads nothing."""
    return f"default-src 'none'; img-src data:; style-src {_allowed(style)}; script-src {_allowed(script)}"


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
