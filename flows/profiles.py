"""Whether Prefect's settings name a server, found without importing Prefect, which takes seconds."""

import os
import tomllib
from pathlib import Path
from typing import Any

API_URL, PROFILES_PATH = "PREFECT_API_URL", "PREFECT_PROFILES_PATH"


def server_is_named() -> bool:
    """It looks where Prefect does: the environment, .env, prefect.toml, pyproject.toml and the active profile."""
    variables = _dotenv() | dict(os.environ)
    if API_URL in variables:
        return bool(variables[API_URL])
    tables = [_toml(Path("prefect.toml")), _within(_toml(Path("pyproject.toml")), "tool", "prefect")]
    if any(_within(table, "api", "url") for table in tables):
        return True
    home = Path(os.environ.get("PREFECT_HOME") or "~/.prefect")
    paths = [variables.get(PROFILES_PATH), *(_within(table, "profiles_path") for table in tables)]
    profiles = _toml(Path(os.path.expanduser(str(next(filter(None, paths), home / "profiles.toml")))))  # noqa: PTH111
    active = os.environ.get("PREFECT_PROFILE") or str(profiles.get("active"))
    return bool(_within(profiles, "profiles", active, API_URL))


def _dotenv() -> dict[str, str | None]:
    if not Path(".env").is_file():
        return {}
    from dotenv import dotenv_values

    try:
        return dotenv_values(".env")
    except (OSError, ValueError):
        return {}


def _toml(path: Path) -> dict[str, Any]:
    """A file that cannot be read names no server, and must not stop a run that needs none."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}


def _within(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table
