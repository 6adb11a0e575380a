"""The Great Expectations suites in data/contracts, enforced with one clear error."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Any

import pyarrow as pa

from requal.config.yaml_files import parse_yaml
from requal.errors import InputError, quoted

UNQUOTED = ("first_place", "first_row", "n_matches")


def enforce(contract: str, rows: pa.Table, root: Path) -> None:
    """`rows` has the suite's columns, with `file` (relative to `root`) and `row` to say where each came from."""
    if not len(rows):
        return
    definition = parse_yaml(files("requal.data").joinpath(f"contracts/{contract}.yaml").read_text())
    failures = _validate(definition, rows)
    for expectation in definition["expectations"]:
        positions = failures.get((expectation["type"], expectation["kwargs"]["column"]))
        if positions:
            raise _error(expectation, rows, positions, root)


def _validate(definition: dict[str, Any], rows: pa.Table) -> dict[tuple[str, str], list[int]]:
    """The positions at fault, by expectation and column."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    # Importing it takes seconds, which a run with nothing new should not pay.
    from great_expectations.core.expectation_suite import ExpectationSuite
    from great_expectations.data_context.data_context.context_factory import get_context
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("requal").add_dataframe_asset(definition["name"])
    checked = dict.fromkeys(expectation["kwargs"]["column"] for expectation in definition["expectations"])
    frame = rows.select(list(checked)).to_pandas()
    batch = asset.add_batch_definition_whole_dataframe("rows").get_batch({"dataframe": frame})
    failures = {}
    for found in batch.validate(ExpectationSuite(**definition), result_format="COMPLETE").results:
        config = found.expectation_config
        if not found.success and config:
            if not found.result.get("unexpected_index_list"):
                raise RuntimeError(f"The contract {config.type} could not be checked: {found.exception_info}")
            failures[config.type, config.kwargs["column"]] = sorted(found.result["unexpected_index_list"])
    return failures


def _error(expectation: dict[str, Any], rows: pa.Table, positions: list[int], root: Path) -> InputError:
    meta, position = expectation["meta"], positions[0]
    if meta.get("blame") == "repeat":
        keys = rows[expectation["kwargs"]["column"]].take(positions).to_pylist()
        position = positions[keys.index(keys[0], 1)]
    (row,) = rows.slice(position, 1).to_pylist()
    cause = meta["cause"].format(**{name: cell if name in UNQUOTED else quoted(cell) for name, cell in row.items()})
    return InputError(cause, f"{meta['fix']} Nothing was written.", file=root / row["file"], row=row["row"])
