"""Prefect flows, and running them from a command or a Python call."""

import requal.tasks  # noqa: F401  (turns telemetry off before Prefect is imported)
