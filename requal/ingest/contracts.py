"""The Great Expectations suites in data/contracts, enforced with one clear error."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from requal.config.yaml_files import parse_yaml
from requal.errors import InputError, quoted
from requal.lazy_imports import imported_on_first_use

if TYPE_CHECKING:
    from great_expectations.core.batch_definition import BatchDefinition

UNQUOTED = ("first_place", "first_row", "n_matches")
UNUSED_LIBRARIES = ("scipy.stats", "altair")
"""Great Expectations imports these, at a third of its own cost, and no contract uses them."""

_validating = threading.Lock()  # a context holds one batch at a time


def enforce(contract: str, rows: pa.Table, root: Path) -> None:
    """`rows` has the suite's columns, with `file` (relative to `root`) and `row` to say where each came from."""
    if not len(rows):
        return
    expectations = _definition(contract)["expectations"]
    frame = rows.select(list(dict.fromkeys(expectation["kwargs"]["column"] for expectation in expectations)))
    with _validating:
        failures = _validate(contract, frame)
    for expectation in expectations:
        positions = failures.get((expectation["type"], expectation["kwargs"]["column"]))
        if positions:
            raise _error(expectation, rows, positions, root)


@cache
def _definition(contract: str) -> Any:
    return parse_yaml(files("requal.data").joinpath(f"contracts/{contract}.yaml").read_text())


@cache
def _batches() -> "BatchDefinition[Any]":
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    # Importing it takes seconds, which a run with nothing new should not pay.
    with imported_on_first_use(*UNUSED_LIBRARIES):
        from great_expectations.data_context.data_context.context_factory import get_context
        from great_expectations.data_context.types.base import ProgressBarsConfig

    context = get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("requal").add_dataframe_asset("rows")
    return asset.add_batch_definition_whole_dataframe("rows")


@contextmanager
def _without_fingerprints() -> Iterator[None]:
    """Great Expectations hashes each frame twice, for a note that we never read. That takes most of a large check."""
    from great_expectations.execution_engine import pandas_execution_engine as engine

    usual, engine.HASH_THRESHOLD = getattr(engine, "HASH_THRESHOLD", 0), 0
    try:
        yield
    finally:
        engine.HASH_THRESHOLD = usual


def _validate(contract: str, rows: pa.Table) -> dict[tuple[str, str], list[int]]:
    """The positions at fault, by expectation and column."""
    batches = _batches()
    from great_expectations.core.expectation_suite import ExpectationSuite

    suite = ExpectationSuite(**_definition(contract))
    with _without_fingerprints():
        batch = batches.get_batch({"dataframe": rows.to_pandas()})
        if batch.validate(suite, result_format="BOOLEAN_ONLY").success:  # at half the cost of finding positions
            return {}
        results = batch.validate(suite, result_format="COMPLETE").results
    failures = {}
    for result in results:
        config = result.expectation_config
        if not result.success and config:
            if not result.result.get("unexpected_index_list"):
                raise RuntimeError(f"The contract {config.type} could not be checked: {result.exception_info}")
            failures[config.type, config.kwargs["column"]] = sorted(result.result["unexpected_index_list"])
    return failures


def _error(expectation: dict[str, Any], rows: pa.Table, positions: list[int], root: Path) -> InputError:
    meta, position = expectation["meta"], positions[0]
    if meta.get("blame") == "repeat":
        keys = rows[expectation["kwargs"]["column"]].take(positions).to_pylist()
        position = positions[keys.index(keys[0], 1)]
    (row,) = rows.slice(position, 1).to_pylist()
    cause = meta["cause"].format(**{name: cell if name in UNQUOTED else quoted(cell) for name, cell in row.items()})
    return InputError(cause, f"{meta['fix']} Nothing was written.", file=root / row["file"], row=row["row"])
