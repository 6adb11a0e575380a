"""Columns of a judge's scores: beside its verdicts, or in their place."""

import math
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.errors import quoted
from requal.ingest.checks import refuse_first
from requal.ingest.words import WaysOut, mapped, read_verdicts
from requal.readers.cells import matching, without
from requal.readers.numbers import FORMULA_ERROR, MISSING, looks_numeric, to_numbers
from requal.readers.tables import ROW
from requal.scale import ERROR, FAIL, NOT_ASKED, PASS, Scale, normal

_INFINITE = r"(?i)^[+-]?inf(?:inity)?$"
_FAILED = rf"{FORMULA_ERROR}|{_INFINITE}|(?i)^error$"


def read_scores(table: pa.Table, name: str, file: Path, column: str) -> pa.Array:
    """A judge's probabilities. One outside 0 to 1 is kept, and a failed formula is NaN: both count as its error."""
    cells = table[name].combine_chunks()
    failed = pc.and_not(matching(cells, _FAILED), matching(cells, MISSING))
    scores = to_numbers(without(cells, pc.or_(failed, pc.equal(cells, NOT_ASKED))), table[ROW], file=file, name=column)
    _require_shares(table, scores, name, file, column, "Give the score as the probability of a pass.")
    return pc.if_else(failed, math.nan, scores)


def decide_by_score(
    table: pa.Table, name: str, pass_from: float, values: Mapping[str, str], *, file: Path, column: str, ways: WaysOut
) -> tuple[pa.Array, pa.Array]:
    """The verdicts and scores of a column that holds scores alone. Words among them are read as verdicts are.

    With `pass_from` up to 1, scores run from 0 to 1, and any other is the judge's error. Above 1 they run from 0 up,
    and as they are no probabilities, none is returned.
    """
    cells = table[name].combine_chunks()
    is_score = looks_numeric(cells)
    if own := {normal(word) for word in values}:  # such as -1 for "error"
        is_score = pc.and_not(is_score, mapped(cells, lambda word: normal(word) in own, pa.bool_()))
    scores = to_numbers(without(cells, pc.invert(is_score)), table[ROW], file=file, name=column)
    unscored = pc.or_(matching(cells, MISSING), matching(cells, _INFINITE))
    words = pa.table({name: without(cells, pc.or_(is_score, unscored)), ROW: table[ROW]})
    said = read_verdicts(words, name, Scale.of("pointwise"), values, file=file, column=column, ways=ways)

    if pass_from <= 1:
        _require_shares(table, scores, name, file, column, f"If the column holds ratings, {ways.rating}.")
    elif (highest := pc.max(scores).as_py()) is not None and highest <= 1:
        cause = f"{{value}} in column {quoted(column)}, like all of it, is a score of 1 or less, so none would pass."
        refuse_first(table, scores.is_valid(), name, file, cause, f"Pass from a number up to 1, not {pass_from:g}.")
    off_scale = pc.or_(pc.less(scores, 0), pc.greater(scores, 1 if pass_from <= 1 else math.inf))
    decided = pc.if_else(off_scale, ERROR, pc.if_else(pc.greater_equal(scores, pass_from), PASS, FAIL))
    return pc.coalesce(decided, said), scores if pass_from <= 1 else pa.nulls(len(table), pa.float64())


def _require_shares(table: pa.Table, scores: pa.Array, name: str, file: Path, column: str, fix: str) -> None:
    outside = pc.or_(pc.less(scores, 0), pc.greater(scores, 1))
    if (pc.mean(pc.cast(outside, pa.int8())).as_py() or 0) > 0.5:
        cause = f"{{value}} in column {quoted(column)}, like most of it, is not between 0 and 1."
        refuse_first(table, outside, name, file, cause, fix)
