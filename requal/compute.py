"""Arrow's compute functions, imported on first use. That import is slow, and a run with nothing new needs none."""

from typing import Any


def __getattr__(name: str) -> Any:
    import pyarrow.compute

    return getattr(pyarrow.compute, name)
