"""Schedules and triggers for the flows, and serving them."""

import requal.tasks  # noqa: F401  (turns telemetry off before Prefect is imported)
