from monitoring.conftest import flows, model, provider  # noqa: F401
