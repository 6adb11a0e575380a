"""The Great Expectations suites in data/contracts, enforced with one clear error."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from requal.config.project import Project
from requal.config.yaml_files import parse_yaml
from requal.errors import InputError, quoted
from requal.judges.sources import may_import
from requal.lazy_imports import as_if_not_installed, imported_on_first_use, in_command

if TYPE_CHECKING:
    from great_expectations.core.batch_definition import BatchDefinition

LIBRARY = "great_expectations"
UNQUOTED = ("first_place", "first_row", "n_matches")
UNUSED_LIBRARIES = ("scipy.stats", "altair", "jsonschema", "mistune", "requests")
"""Great Expectations imports these, at a third of its own cost, and no contract uses them."""
UNUSED_BACKENDS = ("sqlalchemy", "boto3", "botocore")
"""It imports these if it finds them, and without them cannot read databases or S3 for the rest of the process."""

_validating = threading.Lock()  # a context holds one batch at a time


def enforce(contract: str, rows: pa.Table, project: Project) -> None:
    """`rows` has the suite's columns, with `file` (relative to the project) and `row` to say where each came from."""
    if not len(rows):
        return
    expectations = _definition(contract)["expectations"]
    frame = rows.select(list(dict.fromkeys(expectation["kwargs"]["column"] for expectation in expectations)))
    with _validating:
        os.environ["GX_ANALYTICS_ENABLED"] = "false"
        if LIBRARY not in sys.modules:
            _import_library(project)
        failures = _validate(contract, frame)
    for expectation in expectations:
        positions = failures.get((expectation["type"], expectation["kwargs"]["column"]))
        if positions:
            raise _error(expectation, rows, positions, project.root)


@cache
def _definition(contract: str) -> Any:
    return parse_yaml(files("requal.data").joinpath(f"contracts/{contract}.yaml").read_text())


def _import_library(project: Project) -> None:
    """This takes seconds, which a run with nothing new should not pay. It stays whole if others may use it too."""
    is_shared = not in_command.is_set() or may_import(project, LIBRARY)
    with imported_on_first_use(*UNUSED_LIBRARIES), as_if_not_installed(*(() if is_shared else UNUSED_BACKENDS)):
        import_module(LIBRARY)


@cache
def _batches() -> "BatchDefinition[Any]":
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
